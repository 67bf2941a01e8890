#pragma once

// Compiles a function for AVX-512, AVX2 and any x86-64; the loader picks the best that the host has.
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12
#define HYDRATE_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define HYDRATE_VECTORISED
#endif
