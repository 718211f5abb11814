// The way to the inspector or to a trace file, and the JSON that travels on it.

#ifndef HITSTOP_WIRE_H
#define HITSTOP_WIRE_H

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <locale>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "socket.h"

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

#if defined(NDEBUG) && !defined(HITSTOP_ALLOW_IN_RELEASE)
constexpr bool kIsAllowed = false;
#else
constexpr bool kIsAllowed = true;
#endif

class Wire {
 public:
  // The ticket's parts. A trace file has none.
  std::string token, mode, seed;

  // Finds the inspector as docs/link.md says.
  Wire() {
    if (!kIsAllowed) return;
    std::string ticket = Variable("HITSTOP_LINK"), port;
    const std::string trace = Variable("HITSTOP_TRACE"), home = Variable(Variable("HOME").empty() ? "USERPROFILE" : "HOME");
    if (ticket.empty() && !trace.empty()) {
      OpenTrace(trace);
      return;
    }
    const int patience = ticket.empty() ? kListedPatience : kStartedPatience;
    if (std::FILE* saved = ticket.empty() ? std::fopen((home + "/.hitstop/link").c_str(), "r") : nullptr) {
      char text[256];
      if (std::fscanf(saved, "%255s", text) == 1) ticket = text;
      std::fclose(saved);
    }
    std::istringstream parts(ticket);
    for (std::string* part : {&port, &token, &mode, &seed}) std::getline(parts, *part, ':');
    isConnected = !mode.empty() && Dial(static_cast<unsigned short>(std::atoi(port.c_str())), handle);
    if (isConnected && !IsWelcomed(patience)) Close();
  }
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;

  bool IsOpen() const { return file || isConnected; }
  bool IsConnected() const { return isConnected; }

  void Send(const std::string& lines) {
    if (file && (std::fwrite(lines.data(), 1, lines.size(), file) < lines.size() || std::fflush(file) != 0)) Close();
    if (!isConnected) return;
    unsent += lines;
    const long taken = SendSome(handle, unsent.data(), static_cast<unsigned>(unsent.size()));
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
      else if (Await(handle, unsent.empty() ? kReadable : kReadable | kWritable, -1) && !unsent.empty()) Send("");
    }
    std::string line = received.substr(0, received.find('\n') + 1);
    received.erase(0, line.size());
    return line;
  }

  // Delivers what is left as the game exits. Closing with commands unread would reset the connection and lose it.
  void Finish() {
    while (isConnected && !unsent.empty() && Await(handle, kWritable, kPartingPatience)) Send("");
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
  // In milliseconds: for an inspector that left a ticket in the home folder, for one that started the game, and at the exit.
  static constexpr int kListedPatience = 2000, kStartedPatience = 20000, kPartingPatience = 5000;

  static std::string Variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
  }

  void OpenTrace(const std::string& path) {
    file = std::fopen(path.c_str(), "ab");
    if (!file) return std::perror(("hitstop: " + path).c_str());
    std::fseek(file, 0, SEEK_END);
    // An earlier run may have been cut off within a line.
    if (std::ftell(file) > 0) Send("\n");
  }

  // Nothing about the game may change until an inspector has accepted its token.
  bool IsWelcomed(int patience) {
    Send("{\"link\":\"hello\",\"version\":1,\"welcome\":true,\"token\":" + Quoted(token) + ",\"can\":[\"set\",\"destroy\"]}\n");
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(patience);
    std::string line;
    while (isConnected && line.empty() && std::chrono::steady_clock::now() < deadline) {
      Await(handle, kReadable, 100);
      line = Receive(false);
    }
    return Command(line).Text("do") == "welcome";
  }

  std::FILE* file = nullptr;
  Socket handle = 0;
  bool isConnected = false;
  std::string unsent, received;
};

}  // namespace detail
}  // namespace hitstop

#endif
