// Makes /dev/zero a camera of black pictures, which raises Ctrl-C with its sixth frame.
#include <linux/videodev2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace {

constexpr unsigned kWidth = 64, kHeight = 48, kBytes = 3 * kWidth * kHeight, kBuffers = 8, kFrames = 6;

template <typename Request>
Request& as(void* argument) {
  return *static_cast<Request*>(argument);
}

void give_frame(v4l2_buffer& buffer) {
  static unsigned given = 0;
  buffer.index = given % kBuffers;
  buffer.bytesused = kBytes;
  buffer.timestamp = {given / 25, given % 25 * 40'000};
  if (++given == kFrames) std::raise(SIGINT);
}

}  // namespace

extern "C" int ioctl(int file, unsigned long request, void* argument) {
  if (_IOC_TYPE(request) != 'V') return static_cast<int>(syscall(SYS_ioctl, file, request, argument));
  switch (request) {
    case VIDIOC_QUERYCAP:
      as<v4l2_capability>(argument).capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
      break;
    case VIDIOC_G_FMT:
    case VIDIOC_S_FMT:
      as<v4l2_format>(argument).fmt.pix = {kWidth, kHeight, V4L2_PIX_FMT_RGB24, V4L2_FIELD_NONE};
      break;
    case VIDIOC_G_PARM:
      as<v4l2_streamparm>(argument).parm.capture.timeperframe = {1, 25};
      break;
    case VIDIOC_REQBUFS:
      as<v4l2_requestbuffers>(argument).count = kBuffers;
      break;
    case VIDIOC_QUERYBUF:
      as<v4l2_buffer>(argument).length = kBytes;
      break;
    case VIDIOC_DQBUF:
      give_frame(as<v4l2_buffer>(argument));
      break;
    case VIDIOC_G_STD:
      errno = ENODATA;
      return -1;
    default:
      break;
  }
  return 0;
}
