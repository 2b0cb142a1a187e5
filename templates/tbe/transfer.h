// Moves rows, with their per-element optimizer state, between host memory and the cache.
//
// The link is bound by address translation. Rows in address order move up to three times as fast as random
// ones, if few are in flight, so the grid is small and its warps take neighbouring rows.
#pragma once

#include "primitives/warp.h"
#include "tbe/stores.h"

namespace ws::tbe {

constexpr int kTransferBlocks = 48, kTransferThreads = 256;

// Host memory or the cache. All is moved as pairs of bytes, so that one kernel serves every dtype.
struct Side {
  uint16_t *weights, *states;
  int64_t elements;
};

struct Link {
  const Table* tables;
  int table_count;
  Side host, cache;
  uint32_t slot_width;
  int per_line, states;  // weights in a line; states of each weight
  bool whole_lines;
};

template <class Call>
Link link_of(const Call& call) {
  const auto side = [](auto* weights, float* states, int64_t elements) {
    return Side{reinterpret_cast<uint16_t*>(weights), reinterpret_cast<uint16_t*>(states), elements};
  };
  return {call.tables.by_table,
          static_cast<int>(call.table_count),
          side(call.weights.on_host, call.state.host_states, call.host_elements),
          side(call.weights.in_cache, call.state.cache_states, call.slot_count * call.slot_width),
          static_cast<uint32_t>(call.slot_width),
          kPerLine<typename Call::dtype>,
          static_cast<int>(call.states),
          Call::whole_lines};
}

// A slot of -1 stands for nothing to move.
struct RowMove {
  uint32_t tag;
  int slot;
};

enum class Toward { cache, host };

struct alignas(16) Route {
  int64_t host_element;
  int slot, dim;
};

WS_DEVICE Route route_of(const Link& link, RowMove move) {
  if (move.slot < 0) return {0, 0, 0};
  const Table& table = link.tables[table_with<&Table::first_tag>(link.tables, link.table_count, move.tag)];
  return {table.stored_line * link.per_line + (move.tag - table.first_tag) * table.dim, move.slot,
          static_cast<int>(table.dim)};
}

// The whole warp moves one row: the lines of its weights, and then those of each state.
template <Toward kToward, bool kWholeLines>
WS_DEVICE void move_row(const Link& link, Route route) {
  constexpr int kInFlight = kWholeLines ? 4 : 2, kPer = kPerLine<uint16_t>;
  const int per_weight = link.per_line == kPer ? 1 : 2;
  const int lines = lines_for<uint16_t>(route.dim * per_weight), per_state = lines_for<float>(route.dim);
  const int total = lines + link.states * per_state;
  const auto line_on = [&](bool host, int i, int& valid) {
    const Side& side = host ? link.host : link.cache;
    const int64_t first = host ? route.host_element : int64_t{route.slot} * link.slot_width;
    if (i < lines)
      return valid = route.dim * per_weight - i * kPer, side.weights + first * per_weight + i * kPer;
    const int state = (i - lines) / per_state, line = i - lines - state * per_state;
    return valid = route.dim * 2 - line * kPer,
           side.states + (state * side.elements + first) * 2 + line * kPer;
  };
  for (int first = lane_index(); first < total; first += kInFlight * kWarpSize) {
    Line loaded[kInFlight];
    int valid;
    WS_UNROLL
    for (int i = 0; i < kInFlight; ++i) {
      if (first + i * kWarpSize >= total) break;
      const uint16_t* const from = line_on(kToward == Toward::cache, first + i * kWarpSize, valid);
      loaded[i] = load_line<kWholeLines>(from, valid);
    }
    WS_UNROLL
    for (int i = 0; i < kInFlight; ++i) {
      if (first + i * kWarpSize >= total) break;
      uint16_t* const to = line_on(kToward == Toward::host, first + i * kWarpSize, valid);
      store_part<kWholeLines>(to, loaded[i], valid);
    }
  }
}

// The whole grid moves move_at(i) for each i below `count`. Each lane looks one up, for its warp to move
// later.
template <Toward kToward, class RowMoveAt>
WS_DEVICE void move_rows(const Link& link, uint32_t count, RowMoveAt move_at) {
  constexpr int kWarpsPerBlock = kTransferThreads / kWarpSize;
  Route* const routes = static_shared<Array<Route, kTransferThreads>>().items + warp_index() * kWarpSize;
  const auto warps = static_cast<uint32_t>(block_count()) * kWarpsPerBlock;
  for (uint32_t first = static_cast<uint32_t>(block_index()) * kWarpsPerBlock + warp_index(); first < count;
       first += warps * kWarpSize) {
    const uint32_t i = first + lane_index() * warps;
    routes[lane_index()] = route_of(link, i < count ? move_at(i) : RowMove{0, -1});
    sync_warp();
    for (int next = 0; next < kWarpSize; ++next) {
      if (routes[next].dim == 0) continue;
      link.whole_lines ? move_row<kToward, true>(link, routes[next])
                       : move_row<kToward, false>(link, routes[next]);
    }
    sync_warp();
  }
}

struct Cache {
  Link link;
  uint32_t *tags, *marks;
  uint32_t slots;
  Ledger* ledger;

  WS_DEVICE Directory directory() const { return {tags, slots / kWays}; }

  // The whole grid writes every dirty row back.
  WS_DEVICE void clean(bool empty_too) const {
    int64_t written = 0;
    move_rows<Toward::host>(link, slots, [&](uint32_t slot) {
      const RowMove move{tags[slot], Mark{marks[slot]}.dirty() ? static_cast<int>(slot) : -1};
      written += move.slot >= 0;
      marks[slot] = empty_too ? 0 : marks[slot] & ~Mark::kDirty;
      if (empty_too) tags[slot] = kNoTag;
      return move;
    });
    if (written) atomic_add(&ledger->write_backs, written);
  }
};

template <class Call>
Cache cache_of(const Call& call) {
  return {link_of(call), reinterpret_cast<uint32_t*>(call.cache_index.tags),
          reinterpret_cast<uint32_t*>(call.cache_index.marks), static_cast<uint32_t>(call.slot_count),
          call.cache_index.ledger};
}

}  // namespace ws::tbe
