#include "model/media/video_writer.hpp"

#include <array>

#include "model/base/draft_file.hpp"
#include "model/base/error.hpp"
#include "model/media/ffmpeg.hpp"

extern "C" {
#include <libswscale/swscale.h>
}

namespace hydrate {
namespace {

constexpr int kLargestTimeBase = 65535;  // of MPEG-4
constexpr double kBitsPerPixel = 0.5;

void close_output(AVFormatContext** file) {
  avio_closep(&(*file)->pb);
  avformat_free_context(*file);
}

}  // namespace

class VideoWriter::Encoder {
 public:
  Encoder(const std::filesystem::path& path, int width, int height, double rate) : name_(path), draft_(path) {
    quieten_ffmpeg();
    const AVOutputFormat* format = av_guess_format(nullptr, path.filename().c_str(), nullptr);
    // Some formats would write further files of their own.
    const bool is_one_file = format && (format->flags & AVFMT_NOFILE) == 0;
    const AVCodec* codec = is_one_file ? avcodec_find_encoder(format->video_codec) : nullptr;
    if (!codec || !codec->pix_fmts)
      refuse("{}: its extension names no kind of video that FFmpeg writes, such as .mp4 or .avi", name_);
    AVFormatContext* file = nullptr;
    check(avformat_alloc_output_context2(&file, format, nullptr, nullptr));
    file_.reset(file);
    open_codec(*codec, width, height, rate);

    stream_ = avformat_new_stream(file, nullptr);
    if (!stream_) throw std::bad_alloc();
    stream_->time_base = codec_->time_base;
    stream_->avg_frame_rate = codec_->framerate;
    check(avcodec_parameters_from_context(stream_->codecpar, codec_.get()));
    check(avio_open(&file->pb, ("file:" + draft_.draft().string()).c_str(), AVIO_FLAG_WRITE));
    check(avformat_write_header(file, nullptr));
  }

  void write(const Picture& picture) {
    check(av_frame_make_writable(frame_.get()));
    Bytes padded = picture.rgb;  // swscale reads whole vectors
    padded.resize(padded.size() + AV_INPUT_BUFFER_PADDING_SIZE);
    const std::array<const std::uint8_t*, 4> planes{padded.data()};
    const std::array<int, 4> pitches{3 * picture.width};
    check(sws_scale(scaler_.get(), planes.data(), pitches.data(), 0, picture.height, frame_->data,
                    frame_->linesize));
    frame_->pts = frames_++;
    encode(frame_.get());
  }

  void publish() {
    encode(nullptr);
    check(av_write_trailer(file_.get()));
    check(avio_closep(&file_->pb));
    draft_.publish();
  }

 private:
  void check(int result) const {
    if (result < 0) refuse("{}: cannot be written: {}", name_, describe(result));
  }

  void open_codec(const AVCodec& codec, int width, int height, double rate) {
    codec_.reset(avcodec_alloc_context3(&codec));
    if (!codec_ || !frame_ || !packet_) throw std::bad_alloc();
    frame_->width = codec_->width = static_cast<int>(round_up(width, 2));
    frame_->height = codec_->height = static_cast<int>(round_up(height, 2));
    frame_->format = codec_->pix_fmt = codec.pix_fmts[0];
    codec_->framerate = av_d2q(rate, kLargestTimeBase);
    codec_->time_base = av_inv_q(codec_->framerate);
    codec_->bit_rate = static_cast<std::int64_t>(kBitsPerPixel * width * height * rate);
    if ((file_->oformat->flags & AVFMT_GLOBALHEADER) != 0) codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    check(avcodec_open2(codec_.get(), &codec, nullptr));
    check(av_frame_get_buffer(frame_.get(), 0));
    scaler_.reset(sws_getContext(width, height, AV_PIX_FMT_RGB24, codec_->width, codec_->height,
                                 codec_->pix_fmt, SWS_BICUBIC, nullptr, nullptr, nullptr));
    if (!scaler_) check(AVERROR(EINVAL));
  }

  void encode(const AVFrame* frame) {
    check(avcodec_send_frame(codec_.get(), frame));
    int result = 0;
    while ((result = avcodec_receive_packet(codec_.get(), packet_.get())) >= 0) {
      packet_->duration = 1;  // or the last frame would not be shown
      av_packet_rescale_ts(packet_.get(), codec_->time_base, stream_->time_base);
      check(av_interleaved_write_frame(file_.get(), packet_.get()));
    }
    if (result != AVERROR(EAGAIN) && result != AVERROR_EOF) check(result);
  }

  std::string name_;
  DraftFile draft_;
  Owned<AVFormatContext, close_output> file_;
  Owned<AVCodecContext, avcodec_free_context> codec_;
  Owned<AVFrame, av_frame_free> frame_{av_frame_alloc()};
  Owned<AVPacket, av_packet_free> packet_{av_packet_alloc()};
  std::unique_ptr<SwsContext, decltype(&sws_freeContext)> scaler_{nullptr, sws_freeContext};
  AVStream* stream_ = nullptr;
  std::int64_t frames_ = 0;
};

VideoWriter::VideoWriter(const std::filesystem::path& path, int width, int height, double frames_a_second)
    : encoder_(std::make_unique<Encoder>(path, width, height, frames_a_second)) {}

VideoWriter::~VideoWriter() = default;

void VideoWriter::write(const Picture& picture) { encoder_->write(picture); }

void VideoWriter::publish() { encoder_->publish(); }

}  // namespace hydrate
