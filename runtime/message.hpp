// One tile on its way to or from another rank.
#pragma once

#include <anole/types.hpp>

namespace anole::runtime {

/// It is destroyed when its memory is free again, whether or not it was delivered.
struct Message {
  Message(int peer, bool outgoing, int priority)
      : peer(peer), outgoing(outgoing), priority(priority) {}
  virtual ~Message() = default;
  Message(const Message&) = delete;
  Message& operator=(const Message&) = delete;

  int peer;
  bool outgoing;
  int priority;
  Tile<char> bytes{};
  int gpu = -1;  ///< The CUDA device that holds them, if the host does not.

  // Set by Channel::enlist.
  Index step = 0;
  int tag = 0;
};

}  // namespace anole::runtime
