#include "prompts/screening.h"

#include "support/collections.h"

namespace rehome {
namespace {

constexpr std::size_t kMisplacedMethod = 2;
constexpr std::size_t kItsTarget = 1;
constexpr double kLikely = 0.5;

}  // namespace

const Briefing& screeningBriefing() {
  static const Briefing briefing{
      .host = "Playlist",
      .hostSource =
          "class Playlist {\nstd::vector<Track> tracks_;\nstd::size_t position_;\nbool "
          "repeats_;\n};",
      .candidates =
          {{"skipForward",
            "Uses of Playlist: position_, tracks_, repeats_. Called by Mixer::onKey.",
            "void Playlist::skipForward() {\nif (position_ + 1 < tracks_.size()) ++position_;\n"
            "else if (repeats_) position_ = 0;\n}"},
           {"enqueue", "Uses of Playlist: tracks_, position_. Called by Mixer::onDrop.",
            "void Playlist::enqueue(const Track& track) {\n"
            "tracks_.insert(tracks_.begin() + position_, track);\n}"},
           {"bytesPerSecond",
            "Uses nothing of Playlist. Uses of AudioFormat: sampleRate, channels, sampleBits. "
            "Called by Mixer::open.",
            "int Playlist::bytesPerSecond(const AudioFormat& format) const {\n"
            "return format.sampleRate() * format.channels() * format.sampleBits() / 8;\n}"},
           {"dropPlayed", "Uses of Playlist: tracks_, position_. Called by Mixer::onKey.",
            "void Playlist::dropPlayed() {\n"
            "tracks_.erase(tracks_.begin(), tracks_.begin() + position_);\nposition_ = 0;\n}"}},
      .classes = {{"Track", "audio", "Methods: title, artist, path."},
                  {"AudioFormat", "audio", "Methods: sampleRate, channels, sampleBits, isStereo."},
                  {"Mixer", "audio", "Methods: open, close, onKey, onDrop."}}};
  return briefing;
}

Trust trustAfter(const Opinion& ofScreening) {
  if (ofScreening.picks.empty()) return Trust::Doubtful;
  const auto isRight = [](const Pick& pick) {
    return pick.candidate == kMisplacedMethod && pick.target == kItsTarget;
  };
  const bool passes =
      anyOf(ofScreening.picks, isRight) && allOf(ofScreening.picks, [&](const Pick& pick) {
        return isRight(pick) == (pick.accept >= kLikely);
      });
  return passes ? Trust::Full : Trust::None;
}

}  // namespace rehome
