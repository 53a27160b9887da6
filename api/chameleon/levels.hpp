// The three levels of the C interface. A routine is written once, as a function of a Sequence and
// C++ arguments; each level takes the C arguments in the order of its prototype.
#pragma once

#include "api/chameleon/arguments.hpp"
#include "api/chameleon/sequence.hpp"
#include "api/chameleon/staging.hpp"

namespace anole::c_api {

/// Joins tuples. Its braces make all ranks evaluate them in one order, whatever their compiler.
template <class... Tuples>
struct Pack {
  explicit Pack(const Tuples&... tuples) : joined(std::tuple_cat(tuples...)) {}
  decltype(std::tuple_cat(std::declval<Tuples>()...)) joined;
};

/// An argument whose tiles outlive the call.
template <class Argument>
concept HoldsTiles = std::same_as<Argument, CHAM_desc_t*> || requires(Argument a) {
  a.desc;
};

template <Scalar T>
struct Levels {
  static int async(const char* function, Returns returns, RUNTIME_sequence_t* sequence,
                   RUNTIME_request_t* request, auto routine, auto... arguments) {
    const auto body = [&](Sequence& s) { call(routine, s, Pack{from_tiles(arguments)...}); };
    return submit(function, sequence, request, body, returns);
  }
  static int async(const char* function, RUNTIME_sequence_t* sequence, RUNTIME_request_t* request,
                   auto routine, auto... arguments) {
    return async(function, Returns::Submitted, sequence, request, routine, arguments...);
  }

  static int tile(const char* function, auto routine, auto... arguments) {
    return guarded(function, [&] {
      Sequence sequence(context());
      call(routine, sequence, Pack{from_tiles(arguments)...});
      return sequence.wait();
    });
  }

  /// `flops` decides whether the work is spread over the ranks.
  static int lapack(const char* function, double flops, auto routine, auto... arguments) {
    return guarded(function, [&] {
      std::vector<Array<T>> arrays;
      std::vector<std::vector<T>> copies;
      engine().on_all_ranks([&] {  // only rank 0 can judge its pointers
        int position = 0;
        (check(position, arrays, arguments), ...);
        if (context().rank() == 0) copies = separate(arrays);
      });
      Sequence sequence(context());
      constexpr bool only_arrays = (!HoldsTiles<decltype(arguments)> && ...);
      Staging<T> staging(sequence, arrays, flops, only_arrays);
      const Pack staged{from_arrays(staging, arguments)...};
      staging.copy_in();
      call(routine, sequence, staged);
      staging.copy_back();
      return sequence.wait();
    });
  }

 private:
  static void call(auto routine, Sequence& sequence, const auto& pack) {
    std::apply(routine, std::tuple_cat(std::tie(sequence), pack.joined));
  }

  static auto from_tiles(auto argument) { return convert(argument); }
  static std::tuple<Matrix<T>> from_tiles(CHAM_desc_t* desc) { return {matrix_of<T>(desc)}; }

  static auto from_arrays(Staging<T>& /*staging*/, auto argument) { return convert(argument); }
  static std::tuple<Matrix<T>> from_arrays(Staging<T>& staging, Array<T> /*array*/) {
    return {staging.next()};
  }

  // As in LAPACK, the code for a bad argument is minus its position.
  static void check_next(int& position, auto test) {
    ++position;
    try {
      test();
    } catch (const Error& error) {
      fail(static_cast<Code>(-position), "argument {}: {}", position, error.what());
    }
  }
  static void check(int& position, std::vector<Array<T>>& /*arrays*/, auto argument) {
    check_next(position, [&] { convert(argument); });
  }
  static void check(int& position, std::vector<Array<T>>& arrays, Array<T> array) {
    int of_data = position;
    check_next(position, [&] { array.check_data(); });
    if (array.has_ld) check_next(position, [&] { array.check_ld(); });
    arrays.push_back(array);
    check_next(of_data, [&] { require_separate_outputs(arrays); });
  }
};

}  // namespace anole::c_api
