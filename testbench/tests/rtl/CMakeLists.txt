add_test(NAME "rtl: zu19eg maps to UltraScale+ with no DSP block and no latch"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/synthesise)
