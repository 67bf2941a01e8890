pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET GLOBAL libavformat libavcodec libswscale libavutil)
hydrate_library(media hydrate_base PkgConfig::FFMPEG ${CMAKE_DL_LIBS})
