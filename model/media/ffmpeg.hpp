// What reading and writing through FFmpeg share.
#pragma once

#include <functional>
#include <memory>
#include <string>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

namespace hydrate {

template <typename T, void (*release)(T**)>
struct Release {
  void operator()(T* object) const { release(&object); }
};
template <typename T, void (*release)(T**)>
using Owned = std::unique_ptr<T, Release<T, release>>;

std::string describe(int error);

// Keeps FFmpeg's log off standard error.
void quieten_ffmpeg();

// Some demuxers report a cut or damaged file only in the log. This keeps their first complaint during the
// call.
int listening(std::string& complaint, const std::function<int()>& call);

// Video4Linux.
const AVInputFormat* camera_format();

}  // namespace hydrate
