#include "glass/merging.hpp"

#include <atomic>
#include <tuple>

#include "core/parallel.hpp"

namespace riffle::glass {
namespace {

constexpr float nearly_still = 0.003F;  // m/s
constexpr int chunk = 1024;             // pairs or contacts in a task
constexpr auto relaxed = std::memory_order_relaxed;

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
  int donor = -1;  // the one of `drops` that it has emptied

  [[nodiscard]] auto urgency() const { return std::tuple(encounter.meeting, encounter.closeness, ids); }
};

std::vector<Contact> find_contacts(Drops& drops, std::span<const IndexPair> pairs, const Physics& physics) {
  return collect<Contact>(static_cast<int>(pairs.size()), chunk, [&](int first, int end, std::vector<Contact>& list) {
    for (const IndexPair& pair : pairs.subspan(first, end - first)) {
      const Drop a = drops[pair.first];
      const Drop b = drops[pair.second];
      const auto met = encounter(a, b, physics);
      if (!met) continue;
      list.push_back({*met, {std::min(a.id, b.id), std::max(a.id, b.id)}, pair});
      for (const int at : {pair.first, pair.second})
        std::atomic_ref(drops.awake[at]).store(Drops::waking_steps, relaxed);
    }
  });
}

/// Calls `visit(a contact's index, the best contact of one of its drops)`, in parallel.
template <class Visit>
void for_each_end(Drops& drops, const std::vector<Contact>& contacts, const Visit& visit) {
  for_each_chunk(static_cast<int>(contacts.size()), chunk, [&](int first, int end) {
    for (int index = first; index < end; ++index) {
      for (const int at : {contacts[index].drops.first, contacts[index].drops.second})
        visit(index, std::atomic_ref(drops.best_contact[at]));
    }
  });
}

/// Plays out the contacts that are the best of both their drops. No two of those share one.
std::vector<Merger> meet(Drops& drops, std::vector<Contact>& contacts, const Physics& physics) {
  return collect<Merger>(static_cast<int>(contacts.size()), chunk, [&](int first, int end, std::vector<Merger>& list) {
    for (int index = first; index < end; ++index) {
      Contact& contact = contacts[index];
      auto [large, small] = contact.drops;
      if (drops.best_contact[large] != index || drops.best_contact[small] != index) continue;
      contact.is_done = true;
      if (!is_larger(drops[large], drops[small])) std::swap(large, small);
      Drop heir = drops[large];
      Drop donor = drops[small];
      if (contact.encounter.meeting == Meeting::merge) {
        heir = merged(heir, donor, physics);
        donor.volume = donor.owed = 0;
        contact.donor = small;
        list.push_back({donor.id, heir.id});
      } else {
        approach(heir, donor, contact.encounter.meeting, physics);
      }
      drops.set(large, heir);
      drops.set(small, donor);
    }
  });
}

/// The merges that lost their turn, with donors replaced by their heirs. A gradual meeting waits for the next step.
std::vector<Contact> still_waiting(const Drops& drops, const std::vector<Contact>& contacts) {
  const auto holder = [&](int at) {
    const Contact& best = contacts[drops.best_contact[at]];
    return best.donor == at ? best.drops.first + best.drops.second - at : at;
  };
  return collect<Contact>(static_cast<int>(contacts.size()), chunk,
                          [&](int first, int end, std::vector<Contact>& list) {
                            for (Contact contact : std::span(contacts).subspan(first, end - first)) {
                              if (contact.is_done || contact.encounter.meeting != Meeting::merge) continue;
                              contact.drops = {holder(contact.drops.first), holder(contact.drops.second)};
                              if (contact.drops.first != contact.drops.second) list.push_back(contact);
                            }
                          });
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
  drops.best_contact.resize(drops.size(), -1);
  for (int round = 0; round < most_rounds && !contacts.empty(); ++round) {
    // No two contacts are as urgent, so the same one wins in any order.
    for_each_end(drops, contacts, [&](int index, std::atomic_ref<int> best) {
      for (int rival = best.load(relaxed); rival < 0 || contacts[index].urgency() < contacts[rival].urgency();) {
        if (best.compare_exchange_weak(rival, index, relaxed)) break;
      }
    });
    const std::vector<Merger> met = meet(drops, contacts, physics);
    mergers.insert(mergers.end(), met.begin(), met.end());
    std::vector<Contact> waiting = still_waiting(drops, contacts);
    for_each_end(drops, contacts, [](int /*index*/, std::atomic_ref<int> best) { best.store(-1, relaxed); });
    contacts = std::move(waiting);
  }
  return mergers;
}

}  // namespace riffle::glass
