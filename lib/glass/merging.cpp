#include "glass/merging.hpp"

#include <tuple>

#include "core/parallel.hpp"

namespace riffle::glass {
namespace {

constexpr float nearly_still = 0.003F;  // m/s

bool is_larger(const Drop& a, const Drop& b) { return a.volume != b.volume ? a.volume > b.volume : a.id < b.id; }

/// Closes the gap by `distance` about the centre of mass.
void draw_together(Drop& large, Drop& small, float distance, const Physics& physics) {
  const Vec2 offset = physics.torus.between(large.position, small.position);
  const Vec2 closing = offset * std::min(1.0F, distance / (length(offset) + 1e-12F));
  const float share = small.volume / (large.volume + small.volume);
  large.position = physics.torus.wrapped(large.position + closing * share);
  small.position = physics.torus.wrapped(small.position - closing * (1 - share));
}

/// One step of a gradual meeting.
void approach(Drop& large, Drop& small, Meeting meeting, const Physics& physics) {
  float distance = (large.radius + small.radius) * (physics.attract_distance - physics.merge_distance);
  if (meeting == Meeting::absorb) {
    Drop part = small;
    small.volume *= 1 - physics.merge_pace;
    small.radius = physics.radius_of(small.volume);
    part.volume -= small.volume;
    part.owed = 0;
    large = merged(large, part, physics);
    distance = 2 * part.radius;
  }
  draw_together(large, small, distance * physics.merge_pace, physics);
}

struct Contact {
  Encounter encounter;
  IndexPair ids;    // breaks ties
  IndexPair drops;  // follows a drop into the one that it merges with
  bool is_done = false;

  [[nodiscard]] auto urgency() const { return std::tuple(encounter.meeting, encounter.closeness, ids); }
};

std::vector<Contact> find_contacts(Drops& drops, std::span<const IndexPair> pairs, const Physics& physics) {
  constexpr int chunk = 2048;
  const auto count = static_cast<int>(pairs.size());
  std::vector<std::vector<Contact>> parts(divide_up(count, chunk));
  parallel_bands(static_cast<int>(parts.size()), [&](int part) {
    for (const IndexPair& pair : pairs.subspan(part * chunk, std::min(chunk, count - part * chunk))) {
      const Drop a = drops[pair.first];
      const Drop b = drops[pair.second];
      if (const auto met = encounter(a, b, physics))
        parts[part].push_back({*met, {std::min(a.id, b.id), std::max(a.id, b.id)}, pair});
    }
  });
  std::vector<Contact> contacts;
  for (const std::vector<Contact>& part : parts) contacts.insert(contacts.end(), part.begin(), part.end());
  for (const Contact& contact : contacts) {
    drops.wake(contact.drops.first);
    drops.wake(contact.drops.second);
  }
  return contacts;
}

}  // namespace

std::optional<Encounter> encounter(const Drop& a, const Drop& b, const Physics& physics) {
  const Vec2 offset = physics.torus.between(a.position, b.position);
  const Vec2 travel = (b.velocity - a.velocity) * physics.step;
  const float parting = dot(offset, travel);
  const float nearest = length(offset - travel * saturate(parting / (dot(travel, travel) + 1e-20F)));
  const float closeness = nearest / (a.radius + b.radius);
  if (closeness >= physics.merge_distance) {
    if (closeness >= physics.attract_distance || parting > 0) return std::nullopt;
    return Encounter{Meeting::attract, closeness};
  }
  const auto [least, most] = std::minmax(a.volume, b.volume);
  const bool are_still = std::max(dot(a.velocity, a.velocity), dot(b.velocity, b.velocity)) < square(nearly_still);
  const bool sticks_out = nearest > std::abs(a.radius - b.radius);
  const bool is_gradual = are_still && sticks_out && most > physics.absorb_ratio * least && least > 100 * least_volume;
  return Encounter{is_gradual ? Meeting::absorb : Meeting::merge, closeness};
}

Drop merged(const Drop& a, const Drop& b, const Physics& physics) {
  Drop drop = is_larger(a, b) ? a : b;
  const Drop& small = is_larger(a, b) ? b : a;
  const Vec2 offset = physics.torus.between(drop.position, small.position);
  drop.volume += small.volume;
  drop.owed += small.owed;
  drop.radius = physics.radius_of(drop.volume);
  const float share = small.volume / drop.volume;
  drop.position = physics.torus.wrapped(drop.position + offset * share);
  drop.velocity = mix(drop.velocity, small.velocity, share);
  // It starts out drawn toward where the smaller one lay.
  drop.tail = mix(drop.tail, small.tail, share) + offset * (share * (1 - share) / drop.radius);
  drop.tail = drop.tail * (1 / std::max(1.0F, length(drop.tail)));
  return drop;
}

std::vector<Merger> merge_drops(Drops& drops, std::span<const IndexPair> pairs, const Physics& physics,
                                int most_rounds) {
  std::vector<Contact> contacts = find_contacts(drops, pairs, physics);
  std::vector<Merger> mergers;
  std::vector<int> best(contacts.empty() ? 0 : drops.size(), -1);  // each drop's most urgent contact
  std::vector<int> heir_of(best.size(), -1);
  for (int round = 0; round < most_rounds && !contacts.empty(); ++round) {
    for (int index = 0; index < std::ssize(contacts); ++index) {
      for (const int end : {contacts[index].drops.first, contacts[index].drops.second}) {
        if (best[end] < 0 || contacts[index].urgency() < contacts[best[end]].urgency()) best[end] = index;
      }
    }
    for (int index = 0; index < std::ssize(contacts); ++index) {
      Contact& contact = contacts[index];
      auto [large, small] = contact.drops;
      if (best[large] != index || best[small] != index) continue;
      contact.is_done = true;
      if (!is_larger(drops[large], drops[small])) std::swap(large, small);
      Drop heir = drops[large];
      Drop donor = drops[small];
      if (contact.encounter.meeting == Meeting::merge) {
        heir = merged(heir, donor, physics);
        donor.volume = donor.owed = 0;
        heir_of[small] = large;
        mergers.push_back({donor.id, heir.id});
      } else {
        approach(heir, donor, contact.encounter.meeting, physics);
      }
      drops.set(large, heir);
      drops.set(small, donor);
    }
    for (Contact& contact : contacts) {
      for (int* end : {&contact.drops.first, &contact.drops.second}) {
        best[*end] = -1;
        if (heir_of[*end] >= 0) *end = heir_of[*end];
      }
    }
    // A gradual meeting that lost its turn waits for the next step.
    std::erase_if(contacts, [](const Contact& contact) {
      return contact.is_done || contact.encounter.meeting != Meeting::merge ||
             contact.drops.first == contact.drops.second;
    });
  }
  return mergers;
}

}  // namespace riffle::glass
