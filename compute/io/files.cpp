#include <anole/files.hpp>

#include "compute/io/entries.hpp"
#include "compute/io/npy.hpp"

namespace anole {
namespace detail {
namespace {

std::string of_first_rank(const Engine& engine, const std::string& text) {
  return engine.communicator().gather_bytes(text).bytes[0];
}

// Another rank names itself, since it may be the one that does not see rank 0's files.
std::shared_ptr<const File> open_here(const Engine& engine, const std::string& path,
                                      File::Mode mode, const std::string& name) {
  const int me = engine.communicator().rank();
  return std::make_shared<const File>(path, mode,
                                      me == 0 ? name : fmt::format("{} on rank {}", name, me));
}

[[noreturn]] void reject_format(const File& file, std::string_view start) {
  if (start.empty()) file.reject("the file is empty");
  if (npy_magic.starts_with(start)) file.reject("the file is truncated within its header");
  if (start.starts_with("PK")) file.reject("this is a zip archive, as .npz is; unpack it first");
  if (start.starts_with("\x1F\x8B")) file.reject("this is compressed by gzip; unpack it first");
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    file.reject("this is UTF-16 text; save it as ASCII or UTF-8");
  }
  file.reject("this is neither a .npy nor a Matrix Market file: it starts with {}", excerpt(start));
}

// A file whose header rank 0 has read, and all ranks know. All of it is collective.
class Source {
 public:
  Source(Engine& engine, const std::string& path) : engine_(engine) {
    static_cast<void>(engine.backend());  // takes this thread's turn
    path_ = of_first_rank(engine, path);
    engine.on_all_ranks([&] {
      if (engine.communicator().rank() != 0) return;
      file_ = open_here(engine, path_, File::Mode::Read, path_);
      const std::string start = file_->read_up_to(0, 4096);
      if (start.starts_with(npy_magic)) {
        header_.npy = NpyHeader::read(*file_);
        header_.info = header_.npy->info();
      } else {
        if (!MatrixMarket::recognizes(start)) reject_format(*file_, start);
        header_.info = MatrixMarket(*file_).info();
      }
    });
    header_ = engine.communicator().gather(header_)[0];
  }

  [[nodiscard]] const FileInfo& info() const { return header_.info; }
  [[nodiscard]] const std::string& path() const { return path_; }

  /// Throws whatever `read` would throw for the file's sake.
  template <Scalar T>
  void check() {
    require(Complex<T> || !info().complex, "{}: the file is complex, but the matrix is real",
            path_);
    engine_.on_all_ranks([&] {
      if (header_.npy && !file_) {
        file_ = open_here(engine_, path_, File::Mode::Read, path_);
        if (NpyHeader::read(*file_) != *header_.npy) file_->reject("this is not rank 0's file");
      }
      if (header_.npy || !file_) return;
      for (MatrixMarket reader(*file_); !reader.read(entries_per_batch).empty();) continue;
    });
  }

  template <Scalar T>
  void read(const Matrix<T>& a) const {
    if (header_.npy) return read_npy(file_, *header_.npy, a);
    read_entries(file_.get(), a);
  }

 private:
  struct Header {
    FileInfo info{};
    std::optional<NpyHeader> npy;
  };

  Engine& engine_;
  std::string path_;
  std::shared_ptr<const File> file_;
  Header header_;
};

}  // namespace
}  // namespace detail

using detail::Internals;

FileInfo inspect(const Context& context, const std::string& path) {
  const detail::Caller caller(__func__);
  return detail::Source(*Internals::engine(context), path).info();
}

template <Scalar T>
Matrix<T> load(const Context& context, const std::string& path, const Layout& layout) {
  const detail::Caller caller(__func__);
  detail::Source source(*Internals::engine(context), path);
  source.check<T>();
  const Matrix<T> a(context, source.info().rows, source.info().cols, layout);
  source.read(a);
  return a;
}

template <Scalar T>
void load(const std::string& path, const Matrix<T>& a) {
  const detail::Caller caller(__func__);
  detail::Source source(*Internals::storage(a).engine, path);
  const FileInfo info = source.info();
  const Matrix<T> shaped = info.vector && a.cols() != 1 ? transpose(a) : a;
  require(shaped.rows() == info.rows && shaped.cols() == info.cols,
          "{}: the file is {} x {}, but the matrix is {} x {}", source.path(), info.rows, info.cols,
          a.rows(), a.cols());
  source.check<T>();
  source.read(shaped);
}

template <Scalar T>
void save(const std::string& path, const Matrix<T>& a, SaveOptions options) {
  const detail::Caller caller(__func__);
  using namespace detail;
  require(!options.vector || a.rows() == 1 || a.cols() == 1, "a {} x {} matrix is not a vector",
          a.rows(), a.cols());
  Engine& engine = *Internals::storage(a).engine;
  if (engine.is_plan()) fail(Code::NotSupported, "a plan has no values to save");
  Tasks::admit(Sequence(a), {"save", options.order, options.vector}, {a});
  NpyHeader header{a.rows(),
                   a.cols(),
                   options.vector ? 1 : 2,
                   options.order == Order::RowMajor,
                   Complex<T> ? 'c' : 'f',
                   sizeof(T)};
  const std::string text = header.text();
  header.start = std::ssize(text);

  std::optional<Replacement> replacement;
  engine.on_all_ranks([&] {
    if (engine.communicator().rank() != 0) return;
    replacement.emplace(path, text, header.start + a.rows() * a.cols() * header.element);
  });
  const std::string name = of_first_rank(engine, path);
  const std::string temporary = of_first_rank(engine, replacement ? replacement->temporary() : "");
  std::shared_ptr<const File> file;
  engine.on_all_ranks([&] { file = open_here(engine, temporary, File::Mode::Write, name); });
  write_npy(file, header, a);
  engine.on_all_ranks([&] { std::exchange(file, nullptr)->sync(); });
  engine.on_all_ranks([&] {
    if (replacement) replacement->commit();
  });
}

template <Scalar T>
using LoadNew = Matrix<T>(const Context&, const std::string&, const Layout&);
template <Scalar T>
using LoadInto = void(const std::string&, const Matrix<T>&);
ANOLE_INSTANTIATE_OVERLOAD(LoadNew, load);
ANOLE_INSTANTIATE_OVERLOAD(LoadInto, load);
ANOLE_INSTANTIATE(save);

}  // namespace anole
