#include "runtime/mpi/requests.hpp"

#include <algorithm>
#include <string_view>

#include "cudablas/queue.hpp"

namespace anole::runtime {

Requests::Requests(MPI_Comm comm, int rank, int size) : comm_(comm), rank_(rank), stopped_(size) {
  listen();
}

Requests::~Requests() {
  mpi::check(MPI_Cancel(&listening_), "MPI_Cancel");
  mpi::check(MPI_Wait(&listening_, MPI_STATUS_IGNORE), "MPI_Wait");
}

void Requests::reserve(std::size_t messages) {
  messages_.reserve(messages);
  requests_.reserve(messages);
  indices_.resize(messages);
}

void Requests::start(std::unique_ptr<Message> message) {
  const auto [data, rows, cols, ld] = message->bytes;
  const bool contiguous = ld == rows;
  const int count = contiguous ? static_cast<int>(rows * cols) : 1;
  MPI_Datatype type = MPI_BYTE;
  if (!contiguous) {
    mpi::check(MPI_Type_create_hvector(cols, rows, ld, MPI_BYTE, &type), "MPI_Type_create_hvector");
    mpi::check(MPI_Type_commit(&type), "MPI_Type_commit");
  }
#ifdef ANOLE_USE_CUDA
  std::optional<cudablas::OnDevice> on;
  if (message->gpu >= 0) on.emplace(message->gpu);
#endif
  MPI_Request* const request = &requests_.emplace_back();
  const int peer = message->peer;
  if (message->outgoing) {
    mpi::check(MPI_Isend(data, count, type, peer, message->tag, comm_, request), "MPI_Isend");
  } else {
    mpi::check(MPI_Irecv(data, count, type, peer, message->tag, comm_, request), "MPI_Irecv");
  }
  if (!contiguous) MPI_Type_free(&type);
  messages_.push_back(std::move(message));
}

int Requests::test() {
  int count = 0;
  mpi::check(MPI_Testsome(requests_.size(), requests_.data(), &count, indices_.data(),
                          MPI_STATUSES_IGNORE),
             "MPI_Testsome");
  if (own_) wind_down();
  if (count == 0 && !own_) return 0;
  for (std::size_t k = 0; k < requests_.size(); ++k) {
    if (requests_[k] == MPI_REQUEST_NULL) messages_[k].reset();
  }
  std::erase(requests_, MPI_REQUEST_NULL);
  return static_cast<int>(std::erase(messages_, nullptr));
}

void Requests::listen() {
  mpi::check(MPI_Irecv(&incoming_, sizeof incoming_, MPI_BYTE, MPI_ANY_SOURCE, notice_tag, comm_,
                       &listening_),
             "MPI_Irecv");
}

std::optional<Requests::Notice> Requests::take_notice() {
  int come = 0;
  MPI_Status status;
  mpi::check(MPI_Test(&listening_, &come, &status), "MPI_Test");
  if (come == 0) return std::nullopt;
  stopped_[status.MPI_SOURCE] = true;
  const Notice notice = incoming_;
  listen();
  return notice;
}

void Requests::stop(const Error& error, Index agreed) {
  own_ = {error.code(), agreed, {}};
  std::string_view(error.what()).copy(own_->cause.data(), own_->cause.size() - 1);
  for (std::size_t k = 0; k < requests_.size(); ++k) {
    if (!messages_[k]->outgoing) mpi::check(MPI_Cancel(&requests_[k]), "MPI_Cancel");
  }
}

void Requests::wind_down() {
  bool receiving = false;
  for (std::size_t k = 0; k < requests_.size(); ++k) {
    if (requests_[k] == MPI_REQUEST_NULL) continue;
    if (!messages_[k]->outgoing) {
      receiving = true;
    } else if (stopped_[messages_[k]->peer]) {
      MPI_Request_free(&requests_[k]);
    }
  }
  if (receiving || own_sent_) return;
  own_sent_ = true;
  for (int peer = 0; peer < std::ssize(stopped_); ++peer) {
    if (peer == rank_) continue;
    MPI_Request request = MPI_REQUEST_NULL;
    mpi::check(MPI_Isend(&*own_, sizeof(Notice), MPI_BYTE, peer, notice_tag, comm_, &request),
               "MPI_Isend");
    MPI_Request_free(&request);
  }
}

}  // namespace anole::runtime
