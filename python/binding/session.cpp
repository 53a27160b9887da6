// The process's context, and how Python's threads, signals and exceptions meet it.
#include <unistd.h>

#include "python/binding/binding.hpp"

namespace anole::python {
namespace {

struct Session {
  std::optional<Context> context;
  pid_t starter = 0;
  std::mutex turn;
  struct sigaction pythons {};  // handler of SIGINT
  // Under the GIL.
  int calls = 0;
  std::vector<Held> dropped;
};
// Never destroyed: a child of fork must leave the context alone, and `stop` ends it otherwise.
Session& session = *new Session;

bool forked() { return session.starter != 0 && session.starter != getpid(); }

void interrupt(int signal) {
  Context::set_interrupted(true);
  session.pythons.sa_handler(signal);
}

// A program's own handler may want the call to go on.
bool ctrl_c_raises() {
  if (gettid() != getpid()) return false;
  const nb::module_ signal = nb::module_::import_("_signal");
  return signal.attr("getsignal")(SIGINT).is(signal.attr("default_int_handler"));
}

void start(int cpus, int gpus, bool mpi, [[maybe_unused]] std::optional<int> comm) {
  const Turn turn;
  if (session.context) return;
  const Options options{.cpus = cpus, .gpus = gpus, .mpi = mpi ? Mpi::UntilExit : Mpi::Never};
#ifdef ANOLE_USE_MPI
  if (comm) session.context.emplace(MPI_Comm_f2c(*comm), options);
#else
  if (mpi) throw Error(Code::NotSupported, "this build of Anole has no MPI");
#endif
  if (!session.context) session.context.emplace(options);
  session.starter = getpid();
}

PyObject* exception_for(Code code) {
  switch (code) {
    case Code::IllegalValue:
    case Code::InternalLimit: return PyExc_ValueError;
    case Code::NotSupported: return PyExc_NotImplementedError;
    case Code::OutOfResources: return PyExc_MemoryError;
    case Code::Filesystem: return PyExc_OSError;
    default: return PyExc_RuntimeError;
  }
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    if (PyErr_CheckSignals() == 0) PyErr_SetString(exception_for(error.code()), error.what());
  }
}

}  // namespace

Context& context() {
  if (!session.context) throw Error(Code::NotInitialized, "Anole has not been started");
  return *session.context;
}

bool may_call() { return !Callback::inside && !forked(); }

Turn::Turn() {
  if (!may_call()) {
    throw Error(Code::Unexpected,
                forked() ? "a child of fork cannot use its parent's workers; start it with 'spawn'"
                         : "the function that fills a matrix cannot use a Matrix");
  }
  watches_ = ctrl_c_raises();
  ++session.calls;
  thread_ = PyEval_SaveThread();
  session.turn.lock();
  if (!watches_) return;
  sigaction(SIGINT, nullptr, &session.pythons);
  struct sigaction ours = session.pythons;
  ours.sa_handler = interrupt;
  watches_ = session.pythons.sa_handler != SIG_DFL && session.pythons.sa_handler != SIG_IGN &&
             sigaction(SIGINT, &ours, nullptr) == 0;
}

Turn::~Turn() {
  if (watches_) sigaction(SIGINT, &session.pythons, nullptr);
  Context::set_interrupted(false);
  session.turn.unlock();
  PyEval_RestoreThread(thread_);
  if (--session.calls == 0) std::exchange(session.dropped, {}).clear();
}

void dispose(Held&& held) {
  if (session.calls > 0 || forked()) session.dropped.push_back(std::move(held));
}

void bind_session(nb::module_& module) {
  nb::register_exception_translator(translate);
  module.def("start", start, nb::arg("cpus"), nb::arg("gpus"), nb::arg("mpi"),
             nb::arg("comm").none());
  module.def("stop", [] {
    if (!may_call()) return;
    const Turn turn;
    session.context.reset();
  });
  module.def("started", [] { return session.context.has_value(); });
  module.def("may_call", may_call);
  module.def("rank", [] { return context().rank(); });
  module.def("size", [] { return context().size(); });
  module.def("cpus", [] { return context().cpus(); });
  module.def("gpus", [] { return context().gpus(); });
  module.def("describe", [] { return context().describe(); });
  module.def("expect_long_calls", [](bool long_calls, bool with_progress) {
    const Turn turn;
    context().set_direct_calls(!long_calls);
    if (with_progress) context().set_progress(long_calls);
  });
}

}  // namespace anole::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  nanobind::set_leak_warnings(false);
  module.attr("version") = ANOLE_VERSION;
  anole::python::bind_session(module);
  anole::python::bind_tiles(module);
  anole::python::bind_routines(module);
}
