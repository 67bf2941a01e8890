#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <string>

#include "model/base/error.hpp"
#include "model/base/input_guard.hpp"
#include "model/media/clips.hpp"
#include "model/media/ffmpeg.hpp"
#include "model/media/scaler.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

constexpr const char* kStandardInput = "-";

volatile std::sig_atomic_t interrupted = 0;

// FFmpeg would gladly draw a text file as a terminal shows it.
bool is_text(AVCodecID codec) {
  return codec == AV_CODEC_ID_ANSI || codec == AV_CODEC_ID_BINTEXT || codec == AV_CODEC_ID_XBIN ||
         codec == AV_CODEC_ID_IDF;
}

class Video : public FrameSource {
 public:
  Video(const fs::path& path, int width, int height) : name_(path.string()), scaler_(width, height) {
    open_file(path);
    choose_stream();
    open_decoder();
    if (decode()) first_ = picture();
    if (!first_) refuse("{}: holds no frames", name_);
  }

  std::optional<Picture> next() override {
    if (first_) return std::exchange(first_, std::nullopt);
    return decode() ? std::optional(picture()) : std::nullopt;
  }

  bool skip() override { return std::exchange(first_, std::nullopt) || decode(); }

  std::optional<double> rate() const override {
    const AVRational guess = av_guess_frame_rate(file_.get(), stream_, nullptr);
    return guess.num > 0 && guess.den > 0 ? std::optional(av_q2d(guess)) : std::nullopt;
  }

 private:
  void open_file(const fs::path& path) {
    if (path == kStandardInput) return open_url("pipe", "pipe:0");
    std::error_code error;
    const auto status = fs::status(path, error);
    if (error) refuse("{}: cannot be read: {}", name_, error.message());
    if (fs::is_directory(status)) refuse("{}: is a folder, not a video or an image", name_);
    if (fs::is_regular_file(status) && fs::is_empty(path, error)) refuse("{}: is empty", name_);
    InputGuard::note_input(name_);
    fs::is_character_file(status) ? open_url("file", name_, camera_format())
                                  : open_url("file", "file:" + name_);
  }

  void open_url(const char* protocol, const std::string& url, const AVInputFormat* camera = nullptr) {
    AVDictionary* options = nullptr;
    av_dict_set(&options, "protocol_whitelist", protocol, 0);  // also binds what a playlist names
    av_dict_set(&options, "pattern_type", "none", 0);          // % and * are ordinary letters in a name
    AVFormatContext* file = avformat_alloc_context();
    if (!file) throw std::bad_alloc();
    file->interrupt_callback.callback = [](void* /*context*/) -> int { return interrupted; };
    int result = avformat_open_input(&file, url.c_str(), camera, &options);
    av_dict_free(&options);
    file_.reset(file);
    if (result >= 0) result = listening(complaint_, [&] { return avformat_find_stream_info(file, nullptr); });
    if (result < 0 && camera) refuse("{}: cannot be opened as a camera: {}", name_, describe(result));
    if (result < 0) refuse("{}: cannot be decoded as a video or an image: {}", name_, describe(result));
  }

  void choose_stream() {
    const int index = av_find_best_stream(file_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (index >= 0) stream_ = file_->streams[index];
    const bool is_album_cover = stream_ && (stream_->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
    if (!stream_ || is_album_cover) refuse("{}: has no video stream", name_);
    if (is_text(stream_->codecpar->codec_id)) refuse("{}: is text, not a video or an image", name_);
  }

  void open_decoder() {
    const AVCodecID id = stream_->codecpar->codec_id;
    const AVCodec* codec = avcodec_find_decoder(id);
    if (!codec) refuse("{}: FFmpeg has no decoder for its codec, {}", name_, avcodec_get_name(id));
    decoder_.reset(avcodec_alloc_context3(codec));
    if (!decoder_ || !packet_ || !frame_) throw std::bad_alloc();
    int result = avcodec_parameters_to_context(decoder_.get(), stream_->codecpar);
    decoder_->flags |= AV_CODEC_FLAG_BITEXACT;
    decoder_->idct_algo = FF_IDCT_SIMPLE;
    // Damage must not be concealed. The TIFF decoder conceals none, but would take an unknown tag for damage.
    if (id != AV_CODEC_ID_TIFF) decoder_->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
    if (result >= 0) result = avcodec_open2(decoder_.get(), codec, nullptr);
    if (result < 0) refuse("{}: its {} stream cannot be decoded: {}", name_, codec->name, describe(result));
  }

  [[noreturn]] void refuse_frame(std::string_view cause) const {
    const bool cannot_seek =
        frames_ == 1 && is_live(name_) && std::string_view(file_->iformat->name).starts_with("mov");
    refuse("{}: frame {} cannot be decoded: {}", name_, frames_,
           cannot_seek ? "this MP4 has its index at its end, which a pipe cannot reach; send Matroska or NUT"
                       : cause);
  }

  // These two demuxers drop a partial last frame without a word. A GIF closes with one byte.
  bool ends_within_a_frame() const {
    const std::string_view format = file_->iformat->name;
    return (format == "gif" || format == "yuv4mpegpipe") && read_up_to_ > 0 &&
           std::max(avio_size(file_->pb), avio_tell(file_->pb)) > read_up_to_ + 1;
  }

  // Reads the stream's next packet, and says whether there was one.
  bool read_packet() {
    const std::string_view cut = "the file is cut short or damaged";
    while (true) {
      av_packet_unref(packet_.get());
      const int result = listening(complaint_, [&] { return av_read_frame(file_.get(), packet_.get()); });
      if (result == AVERROR(EAGAIN) && interrupted == 0) continue;  // a camera's
      if (result < 0 && !complaint_.empty()) refuse_frame(fmt::format("{}: {}", cut, complaint_));
      if (result == AVERROR_EOF && ends_within_a_frame()) refuse_frame(cut);
      if (result == AVERROR_EOF) return false;
      if (result < 0) refuse_frame(describe(result));

      read_up_to_ = packet_->pos + packet_->size;
      const bool is_ours = packet_->stream_index == stream_->index;
      const bool is_last = file_->pb && avio_feof(file_->pb) != 0;  // the cut may fall in the sound
      if ((packet_->flags & AV_PKT_FLAG_CORRUPT) != 0 && (is_ours || is_last)) refuse_frame(cut);
      if (is_ours && packet_->size > 0) return true;
    }
  }

  void feed() {
    const int result = avcodec_send_packet(decoder_.get(), read_packet() ? packet_.get() : nullptr);
    if (result < 0) refuse_frame(describe(result));
  }

  // Says whether there was another frame.
  bool decode() try {
    if (interrupted != 0) return false;
    ++frames_;
    int result = 0;
    while ((result = avcodec_receive_frame(decoder_.get(), frame_.get())) == AVERROR(EAGAIN)) feed();
    if (result == AVERROR_EOF) return false;
    if (result < 0) refuse_frame(describe(result));
    if (frame_->decode_error_flags != 0 || (frame_->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
      refuse_frame("its data is damaged");
    }
    return true;
  } catch (const InputError&) {
    if (interrupted == 0) throw;
    return false;  // Ctrl-C has cut the frame short
  }

  Picture picture() {
    auto scaled = scaler_.convert(*frame_, presentation());
    if (!scaled)
      refuse_frame(fmt::format("its {}x{} pixels cannot be scaled", frame_->width, frame_->height));
    return std::move(*scaled);
  }

  Presentation presentation() const {
    Presentation shown;
    const AVRational pixel = av_guess_sample_aspect_ratio(file_.get(), stream_, frame_.get());
    if (pixel.num > 0) shown = {pixel.num, pixel.den};

    // A photograph's orientation comes with its frame, and a video's with its stream.
    const AVFrameSideData* own = av_frame_get_side_data(frame_.get(), AV_FRAME_DATA_DISPLAYMATRIX);
    const std::uint8_t* data =
        own ? own->data : av_stream_get_side_data(stream_, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
    if (!data) return shown;
    std::array<std::int32_t, 9> matrix{};
    std::memcpy(matrix.data(), data, sizeof matrix);
    shown.transposed = std::llabs(matrix[1]) > std::llabs(matrix[0]);
    shown.mirrored = matrix[shown.transposed ? 3 : 0] < 0;
    shown.upside_down = matrix[shown.transposed ? 1 : 4] < 0;
    return shown;
  }

  std::string name_;
  Scaler scaler_;
  Owned<AVFormatContext, avformat_close_input> file_;
  Owned<AVCodecContext, avcodec_free_context> decoder_;
  Owned<AVPacket, av_packet_free> packet_{av_packet_alloc()};
  Owned<AVFrame, av_frame_free> frame_{av_frame_alloc()};
  AVStream* stream_ = nullptr;
  std::string complaint_;
  std::int64_t read_up_to_ = 0;  // in bytes
  std::int64_t frames_ = 0;
  std::optional<Picture> first_;  // decoded on opening, so that a bad file is refused before any work
};

}  // namespace

std::unique_ptr<FrameSource> open_video(const fs::path& path, int width, int height) {
  if (width < 1 || height < 1) refuse("{}: cannot be scaled to {}x{} pixels", path.string(), width, height);
  quieten_ffmpeg();
  return std::make_unique<Video>(path, width, height);
}

void end_videos_on_interrupt() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { interrupted = 1; };
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
}

bool is_live(const fs::path& path) {
  std::error_code absent;
  return path == kStandardInput || fs::is_other(path, absent);
}

}  // namespace hydrate
