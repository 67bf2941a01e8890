hydrate_library(cosim hydrate_tlm ${CMAKE_DL_LIBS})
