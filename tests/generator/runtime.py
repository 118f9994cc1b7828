"""The small library that every program shares. It needs no standard header, which saves time."""

from .program import SECOND

HEADER_NAME, SOURCE_NAME = "runtime.h", "runtime.cpp"

HEADER = f"""\
#pragma once

#ifdef {SECOND}
#define LIB_INLINE inline
#define AUDIT(number) show("audit", ++(number))
#else
#define LIB_INLINE
#define AUDIT(number) show("audit", (number))
#endif
"""
HEADER += """
#ifdef __x86_64__
#define VECTORISED __attribute__((target("sse4.2")))
#else
#define VECTORISED
#endif

#define Q_OBJECT public: bool invoke(const char* name); private:
#define Q_INVOKABLE
#define slots

void show(const char* label, long long value);
int ticket(int step);
struct Failure { int code; };
void failIf(bool condition);
void closeHandle(int* handle);
// Only a VECTORISED function can call this.
VECTORISED __attribute__((always_inline)) inline int fold(int value) { return value % 31; }

// A task runs at the next flush(), unless forget() comes first.
struct Task {
  virtual ~Task() {}
  virtual void run() = 0;
};
void enqueue(Task* task);
void flush();
void forget();
template <class F> struct TaskOf : Task {
  explicit TaskOf(F f) : body(f) {}
  void run() override { body(); }
  F body;
};
template <class F> void defer(F body) { enqueue(new TaskOf<F>(body)); }
void keep(int* number);
void watch(const int* number);

struct Meter {
  int reading;
  int id() const { return reading; }
  void enrol() { keep(&reading); }
};

class Tracer {
 public:
  explicit Tracer(int id);
  Tracer(const Tracer& other);
  Tracer& operator=(const Tracer& other);
  ~Tracer();
  int id() const { return id_; }
 private:
  int id_;
};

class Guard {
 public:
  explicit Guard(int& number) : number_(number), old_(number) { number_ = 1; }
  Guard(const Guard&) = delete;
  ~Guard() { number_ = old_; }
 private:
  int& number_;
  int old_;
};

class Shared {
 public:
  explicit Shared(int id);
  Shared(const Shared& other);
  Shared& operator=(Shared other);
  ~Shared();
  int id() const;
 private:
  struct Block;
  Block* block_;
};

class Owner {
 public:
  explicit Owner(int id) : tracer_(new Tracer(id)) {}
  Owner(Owner&& other) : tracer_(other.tracer_) { other.tracer_ = nullptr; }
  ~Owner() { delete tracer_; }
  int id() const { return tracer_ ? tracer_->id() : 0; }
 private:
  Tracer* tracer_;
};

template <class T> T& touched(T& object, int label) {
  show("touched", label);
  return object;
}
template <class T> void exchange(T& left, T& right) {
  T old = left;
  left = right;
  right = old;
}
template <class T> int sizeOf(const T&) { return sizeof(T); }
int checksum(const void* bytes, int count);
"""

SOURCE = """\
#include "runtime.h"
extern "C" int printf(const char*, ...);

static Task* tasks[256];
static int taskCount;

void show(const char* label, long long value) { printf("%s %lld\\n", label, value); }
int ticket(int step) {
  static int last;
  last = (last * 3 + step) % 89;
  show("ticket", last);
  return last;
}
void failIf(bool condition) {
  if (condition) throw Failure{ticket(1)};
}
void closeHandle(int* handle) { show("close", *handle); }
void enqueue(Task* task) { tasks[taskCount++] = task; }
void flush() {
  for (int i = 0; i < taskCount; ++i) tasks[i]->run();
  forget();
}
void forget() {
  while (taskCount > 0) delete tasks[--taskCount];
}
void keep(int* number) { defer([number] { show("kept", ++*number); }); }
void watch(const int* number) { defer([number] { show("watched", *number); }); }
int checksum(const void* bytes, int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum = (sum * 7 + static_cast<const char*>(bytes)[i]) % 997;
  return sum;
}

Tracer::Tracer(int id) : id_(id) { show("construct", id_); }
Tracer::Tracer(const Tracer& other) : id_(other.id_) { show("copy", id_); }
Tracer& Tracer::operator=(const Tracer& other) {
  show("assign", id_ = other.id_);
  return *this;
}
Tracer::~Tracer() { show("destroy", id_); }

struct Shared::Block {
  Tracer tracer;
  int owners;
};
Shared::Shared(int id) : block_(new Block{Tracer(id), 1}) {}
Shared::Shared(const Shared& other) : block_(other.block_) { ++block_->owners; }
Shared& Shared::operator=(Shared other) {
  exchange(block_, other.block_);
  return *this;
}
Shared::~Shared() {
  if (--block_->owners == 0) delete block_;
}
int Shared::id() const { return block_->tracer.id() + block_->owners; }
"""
