#pragma once

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>
#include <thread>

namespace hydrate::test {

// An HTTP server on a free loopback port, with a fixed reply for each path and 404 for any other.
class LocalServer {
 public:
  static std::string reply(int status, const std::string& body = "", const std::string& headers = "") {
    return fmt::format("HTTP/1.1 {} -\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n{}", status,
                       body.size(), headers, body);
  }

  explicit LocalServer(std::map<std::string, std::string> replies) : replies_(std::move(replies)) {
    setenv("no_proxy", "127.0.0.1", 1);
    sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof place;
    auto* generic = reinterpret_cast<sockaddr*>(&place);
    if (bind(listener_, generic, size) != 0 || listen(listener_, 4) != 0 ||
        getsockname(listener_, generic, &size) != 0) {
      throw std::runtime_error("the test server cannot listen");
    }
    port_ = ntohs(place.sin_port);
    thread_ = std::thread([this] { serve(); });
  }

  ~LocalServer() {
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    close(listener_);
  }

  std::string address() const { return fmt::format("http://127.0.0.1:{}", port_); }
  int requests() const { return requests_; }

 private:
  void serve() {
    for (int client = 0; (client = accept(listener_, nullptr, nullptr)) >= 0; close(client)) {
      ++requests_;
      std::string request;
      for (char c = 0; !request.ends_with("\r\n\r\n") && recv(client, &c, 1, 0) == 1;) request += c;
      const std::size_t start = request.find(' ') + 1;
      const auto found = replies_.find(request.substr(start, request.find(' ', start) - start));
      const std::string answer = found == replies_.end() ? reply(404) : found->second;
      send(client, answer.data(), answer.size(), MSG_NOSIGNAL);
    }
  }

  std::map<std::string, std::string> replies_;
  int listener_ = socket(AF_INET, SOCK_STREAM, 0);
  int port_ = 0;
  std::atomic<int> requests_ = 0;
  std::thread thread_;
};

}  // namespace hydrate::test
