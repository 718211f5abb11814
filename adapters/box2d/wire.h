// The way to the inspector or to a trace file, and the JSON that travels on it.

#ifndef HITSTOP_WIRE_H
#define HITSTOP_WIRE_H

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <locale>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#ifdef _WIN32
#include <winsock2.h>
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32")
#endif
#else
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace hitstop {
namespace detail {

// Nine digits tell any two floats apart.
inline std::string Number(double value, int digits = 9) {
  char text[32];
  char* end = text + std::snprintf(text, sizeof text, "%.*g", digits, value);
  std::replace(text, end, ',', '.');  // The game may have set a locale.
  return std::string(text, end);
}

inline double NumberIn(const std::string& text) {
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  double value = 0;
  stream >> value;
  return value;
}

inline std::string Quoted(const std::string& text) {
  std::string quoted = "\"";
  for (const unsigned char c : text) {
    char escape[8];
    if (c < ' ' || c == '"' || c == '\\') quoted.append(escape, static_cast<size_t>(std::snprintf(escape, sizeof escape, "\\u%04x", c)));
    else quoted += static_cast<char>(c);
  }
  return quoted + '"';
}

// Appends an item to a list that has commas between its items.
inline void Add(std::string& list, const std::string& item) {
  if (!list.empty()) list += ',';
  list += item;
}

// A line from the inspector, as the text of each value under its path, such as "input.hold". A list's items share a path.
class Command {
 public:
  explicit Command(const std::string& line = "") {
    std::vector<std::string> parents;
    std::string path;
    for (size_t at = 0; (at = line.find_first_not_of(" \t\r\n,:[]", at)) != std::string::npos;) {
      if (line[at] == '{') {
        parents.push_back(path.empty() ? path : path + ".");
        values[path];
        at++;
      } else if (line[at] == '}') {
        if (!parents.empty()) parents.pop_back();
        at++;
      } else {
        const std::string text = Read(line, at);
        at = line.find_first_not_of(' ', at);
        if (at != std::string::npos && line[at] == ':' && !parents.empty()) path = parents.back() + text;
        else values[path].push_back(text);
      }
    }
  }

  bool Has(const std::string& path) const { return values.count(path) > 0; }
  std::vector<std::string> List(const std::string& path) const { return Has(path) ? values.at(path) : std::vector<std::string>(); }
  std::string Text(const std::string& path) const { return List(path).empty() ? "" : List(path).front(); }

 private:
  static std::string Read(const std::string& line, size_t& at) {
    if (line[at] != '"') {
      const size_t start = at;
      at = line.find_first_of(" ,]}", at);
      return line.substr(start, at - start);
    }
    std::string text;
    while (++at < line.size() && line[at] != '"') {
      if (line[at] != '\\' || ++at == line.size()) {
        text += line[at];
      } else if (line[at] == 'u') {
        text += static_cast<char>(std::strtol(line.substr(at + 1, 4).c_str(), nullptr, 16));  // Only ASCII is sent this way.
        at += 4;
      } else {
        text += line[at] == 'n' ? '\n' : line[at] == 't' ? '\t' : line[at];
      }
    }
    at++;
    return text;
  }

  std::map<std::string, std::vector<std::string>> values;
};

#ifdef _WIN32
using Socket = SOCKET;
constexpr int kSendFlags = 0, kWriting = SD_SEND;
inline Socket NewSocket() {
  WSADATA version;
  WSAStartup(MAKEWORD(2, 2), &version);
  return socket(AF_INET, SOCK_STREAM, 0);
}
inline void NeverBlock(Socket handle) {
  u_long on = 1;
  ioctlsocket(handle, static_cast<long>(FIONBIO), &on);
}
inline void CloseSocket(Socket handle) { closesocket(handle); }
inline bool ShouldRetry() { return WSAGetLastError() == WSAEWOULDBLOCK; }
inline int Poll(pollfd& wanted, int milliseconds) { return WSAPoll(&wanted, 1, milliseconds); }
#else
using Socket = int;
#ifdef MSG_NOSIGNAL
constexpr int kSendFlags = MSG_NOSIGNAL, kWriting = SHUT_WR;
#else
constexpr int kSendFlags = 0, kWriting = SHUT_WR;
#endif
inline Socket NewSocket() { return socket(AF_INET, SOCK_STREAM, 0); }
inline void NeverBlock(Socket handle) {
  fcntl(handle, F_SETFL, O_NONBLOCK);
#ifdef SO_NOSIGPIPE
  const int on = 1;
  setsockopt(handle, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
}
inline void CloseSocket(Socket handle) { close(handle); }
inline bool ShouldRetry() { return errno == EAGAIN || errno == EINTR; }
inline int Poll(pollfd& wanted, int milliseconds) { return poll(&wanted, 1, milliseconds); }
#endif

class Wire {
 public:
  // The ticket's parts. A trace file has none.
  std::string token, mode, seed;

  // Finds the inspector as docs/link.md says.
  Wire() {
    std::string ticket = Variable("HITSTOP_LINK"), port;
    const std::string trace = Variable("HITSTOP_TRACE"), home = Variable(Variable("HOME").empty() ? "USERPROFILE" : "HOME");
    if (ticket.empty() && !trace.empty()) {
      file = std::fopen(trace.c_str(), "wb");
      if (!file) std::perror(("hitstop: " + trace).c_str());
      return;
    }
    if (std::FILE* saved = ticket.empty() ? std::fopen((home + "/.hitstop/link").c_str(), "r") : nullptr) {
      char text[256];
      if (std::fscanf(saved, "%255s", text) == 1) ticket = text;
      std::fclose(saved);
    }
    std::istringstream parts(ticket);
    for (std::string* part : {&port, &token, &mode, &seed}) std::getline(parts, *part, ':');
    if (!mode.empty()) Connect(static_cast<unsigned short>(std::atoi(port.c_str())));
  }
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;

  bool IsOpen() const { return file || isConnected; }
  bool IsConnected() const { return isConnected; }

  void Send(const std::string& lines) {
    if (file && (std::fwrite(lines.data(), 1, lines.size(), file) < lines.size() || std::fflush(file) != 0)) Close();
    if (!isConnected) return;
    unsent += lines;
    const auto taken = send(handle, unsent.data(), static_cast<unsigned>(unsent.size()), kSendFlags);
    if (taken >= 0) unsent.erase(0, static_cast<size_t>(taken));
    if ((taken < 0 && !ShouldRetry()) || unsent.size() > kMostUnsent) Close();
  }

  // Returns the next line. It is empty if the link has closed, or if none has come and we may not wait.
  std::string Receive(bool mayWait) {
    while (isConnected && received.find('\n') == std::string::npos) {
      char data[4096];
      const auto count = recv(handle, data, sizeof data, 0);
      if (count > 0) received.append(data, static_cast<size_t>(count));
      else if (count == 0 || !ShouldRetry()) Close();
      else if (!mayWait) break;
      else if (Await(unsent.empty() ? POLLIN : POLLIN | POLLOUT, -1) && !unsent.empty()) Send("");
    }
    const std::string line = received.substr(0, received.find('\n') + 1);
    received.erase(0, line.size());
    return line;
  }

  // Delivers what is left as the game exits. Closing with commands unread would reset the connection and lose it.
  void Finish() {
    while (isConnected && !unsent.empty() && Await(POLLOUT, kPatience)) Send("");
    if (isConnected) shutdown(handle, kWriting);
    while (!Receive(false).empty()) continue;
    Close();
  }

  void Close() {
    if (file) std::fclose(file);
    if (isConnected) CloseSocket(handle);
    file = nullptr;
    isConnected = false;
    received.clear();
  }

 private:
  static constexpr size_t kMostUnsent = 64 << 20;
  static constexpr int kPatience = 5000;  // milliseconds

  static std::string Variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
  }

  void Connect(unsigned short port) {
    sockaddr_in address = {};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    handle = NewSocket();
    isConnected = connect(handle, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
    if (!isConnected) return CloseSocket(handle);
    const int on = 1;
    setsockopt(handle, IPPROTO_TCP, TCP_NODELAY, reinterpret_cast<const char*>(&on), sizeof on);
    NeverBlock(handle);
  }

  bool Await(int events, int milliseconds) const {
    pollfd wanted = {handle, static_cast<short>(events), 0};
    return Poll(wanted, milliseconds) > 0;
  }

  std::FILE* file = nullptr;
  Socket handle = 0;
  bool isConnected = false;
  std::string unsent, received;
};

}  // namespace detail
}  // namespace hitstop

#endif
