#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>

// SystemC's library wants this symbol, though Catch2 supplies main().
extern "C" [[gnu::weak]] int sc_main(int /*argc*/, char* /*argv*/[]) { return 1; }
