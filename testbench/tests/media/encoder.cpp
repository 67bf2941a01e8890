#include "testbench/tests/media/encoder.hpp"

#include <algorithm>
#include <stdexcept>

extern "C" {
#include <libavformat/avformat.h>
#include <libavutil/display.h>
}

namespace hydrate::test {
namespace {

void must(int result) {
  if (result < 0) throw std::runtime_error("FFmpeg could not write a test clip");
}

void paint(AVFrame& frame, const Encoding& encoding) {
  for (int plane = 0; plane < 3; ++plane) {
    const int halving = plane == 0 ? 0 : 1;
    for (int y = 0; y < frame.height >> halving; ++y) {
      std::uint8_t* row = frame.data[plane] + y * frame.linesize[plane];
      std::fill_n(row, frame.width >> halving, encoding.yuv[plane]);
      if (y < 16 >> halving) std::fill_n(row, 16 >> halving, plane == 0 ? 235 : 128);
    }
  }
}

void write_frames(AVFormatContext* file, AVCodecContext* encoder, const Encoding& encoding) {
  AVFrame* frame = av_frame_alloc();
  AVPacket* packet = av_packet_alloc();
  frame->width = encoder->width;
  frame->height = encoder->height;
  frame->format = encoder->pix_fmt;
  must(av_frame_get_buffer(frame, 0));
  paint(*frame, encoding);
  for (frame->pts = 0; frame->pts <= encoding.frames; ++frame->pts) {
    must(avcodec_send_frame(encoder, frame->pts < encoding.frames ? frame : nullptr));
    while (avcodec_receive_packet(encoder, packet) == 0) {
      packet->duration = 1;
      av_packet_rescale_ts(packet, encoder->time_base, file->streams[0]->time_base);
      must(av_interleaved_write_frame(file, packet));
    }
  }
  av_packet_free(&packet);
  av_frame_free(&frame);
}

}  // namespace

void encode(const std::filesystem::path& path, const Encoding& encoding) {
  AVFormatContext* file = nullptr;
  must(avformat_alloc_output_context2(&file, nullptr, nullptr, path.c_str()));
  AVCodecContext* encoder = avcodec_alloc_context3(avcodec_find_encoder(encoding.codec));
  encoder->width = 64;
  encoder->height = 32;
  encoder->pix_fmt = encoding.codec == AV_CODEC_ID_MJPEG ? AV_PIX_FMT_YUVJ420P : AV_PIX_FMT_YUV420P;
  encoder->time_base = {1, 25};
  encoder->max_b_frames = encoding.b_frames;
  encoder->colorspace = encoding.matrix;
  encoder->sample_aspect_ratio = encoding.pixel_shape;
  if ((file->oformat->flags & AVFMT_GLOBALHEADER) != 0) encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  must(avcodec_open2(encoder, nullptr, nullptr));

  AVStream* stream = avformat_new_stream(file, nullptr);
  must(avcodec_parameters_from_context(stream->codecpar, encoder));
  stream->time_base = encoder->time_base;
  stream->sample_aspect_ratio = encoding.pixel_shape;
  if (encoding.clockwise_degrees != 0) {
    void* matrix = av_stream_new_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, 9 * sizeof(std::int32_t));
    av_display_rotation_set(static_cast<std::int32_t*>(matrix), encoding.clockwise_degrees);
  }
  must(avio_open(&file->pb, path.c_str(), AVIO_FLAG_WRITE));
  must(avformat_write_header(file, nullptr));
  write_frames(file, encoder, encoding);
  must(av_write_trailer(file));
  avio_closep(&file->pb);
  avcodec_free_context(&encoder);
  avformat_free_context(file);
}

}  // namespace hydrate::test
