// Detects duplicate-class: classes that have fields and methods with the same text. It compares
// their tokens first, and parses only the classes that match.
//
// Before:
//   class CsvWriter  { void open() {...} void close() {...} void writeRow(); };
//   class JsonWriter { void open() {...} void close() {...} void writeObject(); };
// After:
//   class WriterBase { void open() {...} void close() {...} };
//   class CsvWriter : public WriterBase {...};
//   class JsonWriter : public WriterBase {...};
//
// Not reported: classes that share no method, under 25 tokens or under 30% of the largest;
// and classes of the same name, which belong to different programs.
#pragma once

#include "detect/hint.h"

namespace rehome {

extern const HintDetector kDuplicateClass;

}  // namespace rehome
