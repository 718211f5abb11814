// A TCP connection to this machine that never blocks, on Windows and elsewhere.

#ifndef HITSTOP_SOCKET_H
#define HITSTOP_SOCKET_H

#include <cerrno>
#include <cstdint>

#ifdef _WIN32
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32")
#endif
struct sockaddr;
struct pollfd;
struct WSAData;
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

#ifdef _WIN32
// winsock2.h would bring in windows.h, whose Rectangle, CloseWindow and DrawText clash with raylib's.
// These declarations agree with it, so a game may include it too.
using Socket = std::uintptr_t;
extern "C" {
__declspec(dllimport) int __stdcall WSAStartup(unsigned short, WSAData*);
__declspec(dllimport) int __stdcall WSAGetLastError();
__declspec(dllimport) int __stdcall WSAPoll(pollfd*, unsigned long, int);
__declspec(dllimport) Socket __stdcall socket(int, int, int);
__declspec(dllimport) int __stdcall connect(Socket, const sockaddr*, int);
__declspec(dllimport) int __stdcall setsockopt(Socket, int, int, const char*, int);
__declspec(dllimport) int __stdcall ioctlsocket(Socket, long, unsigned long*);
__declspec(dllimport) int __stdcall send(Socket, const char*, int, int);
__declspec(dllimport) int __stdcall recv(Socket, char*, int, int);
__declspec(dllimport) int __stdcall shutdown(Socket, int);
__declspec(dllimport) int __stdcall closesocket(Socket);
}
constexpr int kSendFlags = 0, kWriting = 1, kReadable = 0x300, kWritable = 0x10;

inline void CloseSocket(Socket handle) { closesocket(handle); }

inline bool Dial(unsigned short port, Socket& handle) {
  constexpr int kVersion = 0x202, kInternet = 2, kStream = 1, kTcp = 6, kNoDelay = 1;
  constexpr unsigned long kNonBlocking = 0x8004667e;
  void* about[128];  // Room for a WSADATA.
  WSAStartup(kVersion, reinterpret_cast<WSAData*>(about));
  alignas(4) const unsigned char address[16] = {kInternet, 0, static_cast<unsigned char>(port >> 8), static_cast<unsigned char>(port), 127, 0, 0, 1};
  handle = socket(kInternet, kStream, 0);
  if (connect(handle, reinterpret_cast<const sockaddr*>(address), sizeof address) != 0) {
    CloseSocket(handle);
    return false;
  }
  unsigned long on = 1;
  setsockopt(handle, kTcp, kNoDelay, reinterpret_cast<const char*>(&on), sizeof on);
  ioctlsocket(handle, static_cast<long>(kNonBlocking), &on);
  return true;
}

inline bool ShouldRetry() {
  constexpr int kWouldBlock = 10035;
  return WSAGetLastError() == kWouldBlock;
}

inline bool Await(Socket handle, int events, int milliseconds) {
  struct {
    Socket handle;
    short events, happened;
  } wanted = {handle, static_cast<short>(events), 0};
  return WSAPoll(reinterpret_cast<pollfd*>(&wanted), 1, milliseconds) > 0;
}

inline long SendSome(Socket handle, const char* data, unsigned size) { return send(handle, data, static_cast<int>(size), kSendFlags); }
#else
using Socket = int;
#ifdef MSG_NOSIGNAL
constexpr int kSendFlags = MSG_NOSIGNAL;
#else
constexpr int kSendFlags = 0;
#endif
constexpr int kWriting = SHUT_WR, kReadable = POLLIN, kWritable = POLLOUT;

inline void CloseSocket(Socket handle) { close(handle); }

inline bool Dial(unsigned short port, Socket& handle) {
  sockaddr_in address = {};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  handle = socket(AF_INET, SOCK_STREAM, 0);
  if (connect(handle, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    CloseSocket(handle);
    return false;
  }
  const int on = 1;
  setsockopt(handle, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
#ifdef SO_NOSIGPIPE
  setsockopt(handle, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
  fcntl(handle, F_SETFL, O_NONBLOCK);
  return true;
}

inline bool ShouldRetry() { return errno == EAGAIN || errno == EINTR; }

inline bool Await(Socket handle, int events, int milliseconds) {
  pollfd wanted = {handle, static_cast<short>(events), 0};
  return poll(&wanted, 1, milliseconds) > 0;
}

inline long SendSome(Socket handle, const char* data, unsigned size) { return send(handle, data, size, kSendFlags); }
#endif

}  // namespace detail
}  // namespace hitstop

#endif
