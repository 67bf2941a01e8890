hydrate_tests(kernels hydrate_kernels)

# VNNI hides the ways in which oneDNN can be inexact, and each instruction set has kernels of its own.
foreach(setting DNNL_MAX_CPU_ISA=AVX512_CORE DNNL_MAX_CPU_ISA=AVX2 DNNL_MAX_CPU_ISA=SSE41
                OMP_NUM_THREADS=1 OMP_NUM_THREADS=5)
  add_test(NAME "kernels: convolutions with ${setting}" COMMAND test_kernels [convolution])
  set_tests_properties("kernels: convolutions with ${setting}" PROPERTIES ENVIRONMENT ${setting})
endforeach()
