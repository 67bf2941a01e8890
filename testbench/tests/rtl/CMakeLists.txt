hydrate_tests(rtl hydrate_cosim)

set(formal ${PROJECT_SOURCE_DIR}/testbench/formal)
foreach(module fifo arbiter dma_reader dma_writer axi_interconnect)
  add_test(NAME "formal: ${module} is proved" COMMAND ${formal}/prove ${module})
  add_test(NAME "formal: ${module}'s proof catches seeded bugs" COMMAND ${formal}/seed_bugs ${module})
endforeach()
set_tests_properties("formal: axi_interconnect's proof catches seeded bugs" PROPERTIES LABELS full)

# These need what testbench/cocotb/install fetches.
set(cocotb ${PROJECT_SOURCE_DIR}/testbench/cocotb/check ${PROJECT_BINARY_DIR}/cocotb)
set(frames "cocotb: frames are right under cocotbext-axi's back-pressure")
set(lint "cocotb: the Python passes ruff and mypy")
add_test(NAME ${frames} COMMAND ${cocotb} frames --hydrate $<TARGET_FILE:hydrate>)
add_test(NAME ${lint} COMMAND ${cocotb} lint)
set_tests_properties(${frames} PROPERTIES LABELS full)
set_tests_properties(${lint} PROPERTIES SKIP_RETURN_CODE 77)
