#include "model/media/ffmpeg.hpp"

#include <dlfcn.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <mutex>

#include "model/base/error.hpp"

extern "C" {
#include <libavdevice/version.h>
}

namespace hydrate {
namespace {

thread_local std::string* demuxer_complaint = nullptr;

void keep_complaint(void* speaker, int level, const char* format, va_list arguments) {
  if (!demuxer_complaint || !demuxer_complaint->empty() || level > AV_LOG_ERROR) return;
  if (!speaker || *static_cast<const AVClass**>(speaker) != avformat_get_class()) return;
  std::array<char, 200> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  demuxer_complaint->assign(text.data(), std::strcspn(text.data(), "\n"));
}

}  // namespace

std::string describe(int error) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(error, text.data(), text.size());
  return text.data();
}

void quieten_ffmpeg() {
  static std::once_flag quietened;
  std::call_once(quietened, av_log_set_callback, keep_complaint);
}

int listening(std::string& complaint, const std::function<int()>& call) {
  demuxer_complaint = &complaint;
  const int status = call();
  demuxer_complaint = nullptr;
  return status;
}

// Loaded on demand, because its hundred further libraries would slow every command's start.
const AVInputFormat* camera_format() {
  void* library = dlopen("libavdevice.so." AV_STRINGIFY(LIBAVDEVICE_VERSION_MAJOR), RTLD_LAZY);
  if (!library) throw ToolError(fmt::format("a camera needs FFmpeg's device library: {}", dlerror()));
  reinterpret_cast<void (*)()>(dlsym(library, "avdevice_register_all"))();
  return av_find_input_format("v4l2");
}

}  // namespace hydrate
