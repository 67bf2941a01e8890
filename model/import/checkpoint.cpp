#include "model/import/checkpoint.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <memory>

#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

constexpr const char* kWeights = "model.safetensors";
constexpr const char* kConfig = "config.json";
constexpr const char* kPreprocessor = "preprocessor_config.json";

constexpr long kStalledSeconds = 300;  // a mirror may fetch the whole file before it answers
constexpr long kOk = 200, kUnauthorised = 401, kForbidden = 403, kNotFound = 404;

bool is_hub_name(const std::string& source) {
  const auto allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.' || c == '/';
  };
  const std::array weight_files{".safetensors", ".pt", ".pth", ".bin", ".ckpt", ".onnx", ".hyd"};
  return std::count(source.begin(), source.end(), '/') == 1 &&
         std::all_of(source.begin(), source.end(), allowed) && source.front() != '/' &&
         source.front() != '.' && source.back() != '/' && source.find("/.") == std::string::npos &&
         std::none_of(weight_files.begin(), weight_files.end(),
                      [&](const char* end) { return source.ends_with(end); });
}

std::string hub_address() {
  const char* chosen = std::getenv("HF_ENDPOINT");
  std::string address = chosen && *chosen != '\0' ? chosen : "https://huggingface.co";
  while (address.ends_with('/')) address.pop_back();
  return address;
}

struct Transfer {
  CURL* curl;
  const Progress& progress;
  std::string task;
  std::string body;
};

std::size_t receive(char* data, std::size_t /*one*/, std::size_t bytes, void* context) {
  auto& transfer = *static_cast<Transfer*>(context);
  constexpr int kMebibyteBits = 20;
  const auto before = transfer.body.size() >> kMebibyteBits;
  const auto done = transfer.body.append(data, bytes).size() >> kMebibyteBits;
  if (done != before) {
    curl_off_t total = 0;
    curl_easy_getinfo(transfer.curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
    transfer.progress(transfer.task, static_cast<std::int64_t>(done),
                      std::max<curl_off_t>(total, 0) >> kMebibyteBits);
  }
  return bytes;
}

// Gives nothing where the hub has no such file.
std::optional<std::string> fetch(const std::string& model, const char* file, const Progress& progress) {
  const std::string url = fmt::format("{}/{}/resolve/main/{}", hub_address(), model, file);
  const std::unique_ptr<CURL, void (*)(CURL*)> owner(curl_easy_init(), curl_easy_cleanup);
  CURL* curl = owner.get();
  if (!curl) throw ToolError("libcurl could not start");
  Transfer transfer{curl, progress, fmt::format("downloading {} (MiB)", model), {}};
  std::array<char, CURL_ERROR_SIZE> cause{};
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kStalledSeconds);
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "hydrate/" HYDRATE_VERSION);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  if (const CURLcode result = curl_easy_perform(curl); result != CURLE_OK) {
    throw ToolError(fmt::format("{}: the download failed: {}", url,
                                cause[0] != '\0' ? cause.data() : curl_easy_strerror(result)));
  }

  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  if (status == kNotFound) return std::nullopt;
  // The hub answers alike for a private model and for one that does not exist.
  if (status == kUnauthorised || status == kForbidden) {
    refuse("{}: is neither a file nor a public model at {} (HTTP {})", model, hub_address(), status);
  }
  if (status != kOk) throw ToolError(fmt::format("{}: the download failed: HTTP {}", url, status));
  return std::move(transfer.body);
}

void download(const std::string& model, const fs::path& folder, const Progress& progress) {
  const auto weights = fetch(model, kWeights, progress);
  if (!weights)
    refuse("{}: is neither a file nor a model with a {} at {} (HTTP 404)", model, kWeights, hub_address());
  std::error_code ignored;  // writing names the cause
  fs::create_directories(folder, ignored);
  for (const char* file : {kConfig, kPreprocessor}) {
    if (const auto text = fetch(model, file, progress)) write_file(folder / file, *text);
  }
  write_file(folder / kWeights, *weights);  // last, because it marks the download as whole
}

std::optional<fs::path> if_present(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable) ? std::optional(path) : std::nullopt;
}

Checkpoint in_folder(std::string name, const fs::path& folder) {
  return {std::move(name), folder / kWeights, if_present(folder / kConfig),
          if_present(folder / kPreprocessor)};
}

}  // namespace

Checkpoint find_checkpoint(const std::string& source, const Progress& progress) {
  if (const fs::path path = source; if_present(path)) {
    const fs::path file = fs::is_directory(path) ? path / kWeights : path;
    if (file.filename() != kWeights) return {file.stem().string(), file};
    return in_folder(fs::absolute(file).lexically_normal().parent_path().filename().string(),
                     file.parent_path());
  }
  if (!is_hub_name(source)) {
    refuse("{}: is neither a file nor a Hugging Face name such as timm/resnet50.a1_in1k", source);
  }
  const fs::path folder = cache_folder() / "models" / source;
  if (!if_present(folder / kWeights)) download(source, folder, progress);
  return in_folder(source, folder);
}

}  // namespace hydrate
