// <chameleon/sequence.h>
#include "api/chameleon/sequence.hpp"

#include <map>

namespace anole::c_api {
namespace {

using detail::Failure;
using detail::Internals;

struct State : RUNTIME_sequence_t {
  Sequence sequence{context()};
  std::map<Index, RUNTIME_request_t*> requests;  // since the last wait, by their first call
};

State& state_of(RUNTIME_sequence_t* sequence) {
  const detail::Engine& current = engine();
  auto& state = static_cast<State&>(given(sequence, "the sequence", Code::Unallocated));
  require(Internals::engine(state.sequence).get() == &current,
          "the sequence was created before the last CHAMELEON_Finalize");
  return state;
}

// A failure that every rank sees at once. The wait may yet find an earlier one.
int fail_now(State& state, RUNTIME_request_t& request, Failure failure) {
  request.status = static_cast<int>(failure.code);
  if (state.status == CHAMELEON_SUCCESS) {
    state.status = request.status;
    state.request = &request;
    Internals::status(state.sequence)->record(std::move(failure));
  }
  return request.status;
}

void conclude(const char* function, State& state, const std::optional<Failure>& failure) {
  if (failure && failure->code != state.status) {
    state.status = report(function, *failure);
    const auto later = state.requests.upper_bound(failure->call);
    if (later != state.requests.begin()) {
      state.request = std::prev(later)->second;
      state.request->status = state.status;
    }
  }
  state.requests.clear();
}

void wait_for(const char* function, State& state) {
  engine().wait();
  conclude(function, state, engine().agree(Internals::status(state.sequence)->first()));
}

}  // namespace

int submit(const char* function, RUNTIME_sequence_t* sequence, RUNTIME_request_t* request,
           const std::function<void(Sequence&)>& call, Returns returns) noexcept {
  return guarded(function, [&] {
    State& state = state_of(sequence);
    RUNTIME_request_t& own = given(request, "the request", Code::Unallocated);
    if (state.status != CHAMELEON_SUCCESS) {
      if (&own != state.request) own.status = CHAMELEON_ERR_SEQUENCE_FLUSHED;
      return CHAMELEON_ERR_SEQUENCE_FLUSHED;
    }
    own.status = CHAMELEON_SUCCESS;
    const Index first_call = engine().next_call();
    if (state.requests.empty() || state.requests.rbegin()->second != &own) {
      state.requests[first_call] = &own;
    }
    try {
      call(state.sequence);
      // The program's next task may write a tile without the ranks that have copies knowing it.
      engine().backend().drop_all_copies();
    } catch (...) {
      const Failure failure = caught(function, first_call);
      report(function, failure);
      return fail_now(state, own, failure);
    }
    if (returns == Returns::Complete) wait_for(function, state);
    return CHAMELEON_SUCCESS;
  });
}

}  // namespace anole::c_api

using namespace anole;
using namespace anole::c_api;

int CHAMELEON_Sequence_Create(RUNTIME_sequence_t** sequence) {
  return guarded(__func__, [&] {
    RUNTIME_sequence_t*& result = given(sequence, "the address for the sequence");
    result = new State();
    result->comm = users_communicator();
  });
}

int CHAMELEON_Sequence_Destroy(RUNTIME_sequence_t* sequence) {
  return guarded(__func__, [&] {
    delete &static_cast<State&>(given(sequence, "the sequence", Code::Unallocated));
  });
}

int CHAMELEON_Sequence_Wait(RUNTIME_sequence_t* sequence) {
  const char* const function = __func__;
  return guarded(function, [&] {
    State& state = state_of(sequence);
    wait_for(function, state);
    return state.status;
  });
}

int CHAMELEON_Sequence_Wait_Own(RUNTIME_sequence_t* sequence) {
  const char* const function = __func__;
  return guarded(function, [&] {
    State& state = state_of(sequence);
    conclude(function, state, engine().wait_for(*Internals::status(state.sequence)));
    return state.status;
  });
}

int CHAMELEON_Sequence_Test(RUNTIME_sequence_t* sequence, int* done) {
  return guarded(__func__,
                 [&] { given(done, "done") = state_of(sequence).sequence.done() ? 1 : 0; });
}

int CHAMELEON_Sequence_Flush(RUNTIME_sequence_t* sequence, RUNTIME_request_t* request) {
  return guarded(__func__, [&] {
    fail_now(state_of(sequence), given(request, "the request", Code::Unallocated),
             {engine().next_call(), CHAMELEON_ERR_SEQUENCE_FLUSHED, "the sequence was flushed"});
  });
}

int CHAMELEON_Request_Create(RUNTIME_request_t** request) {
  return guarded(__func__, [&] {
    RUNTIME_request_t*& result = given(request, "the address for the request");
    result = new RUNTIME_request_t{};
  });
}

int CHAMELEON_Request_Destroy(RUNTIME_request_t* request) {
  return guarded(__func__, [&] { delete &given(request, "the request", Code::Unallocated); });
}
