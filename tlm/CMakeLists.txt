pkg_check_modules(SYSTEMC REQUIRED IMPORTED_TARGET systemc)

hydrate_library(tlm hydrate_control PkgConfig::SYSTEMC)
# SystemC links only against code that names the C++ standard it was built with. Debian's 2.3.4 has C++17.
file(STRINGS ${pkgcfg_lib_SYSTEMC_systemc} api_symbol REGEX "sc_api_version_[0-9_]+cxx[0-9]+L" LIMIT_COUNT 1)
if(api_symbol MATCHES "cxx([0-9]+L)")
  target_compile_definitions(hydrate_tlm PUBLIC SC_CPLUSPLUS=${CMAKE_MATCH_1})
endif()
