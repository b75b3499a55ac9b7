#pragma once

#include <bit>
#include <optional>
#include <span>

#include "render/core/large_vector.h"
#include "render/core/parallel.h"

namespace triptych {

using WeldKey = std::array<uint32_t, 4>;

/// Numbers distinct keys in order of arrival.
class KeyTable {
public:
    explicit KeyTable(size_t most_keys) : slots_(std::bit_ceil(2 * most_keys + 1)) {}

    uint32_t number_of(WeldKey key) {
        // Word by word: a wide load of a key that was just stored in parts would stall.
        uint64_t hash = key[0] * 0x9e3779b97f4a7c15 + key[1] * 0xd6e8feb86659fd93 +
                        key[2] * 0xc2b2ae3d27d4eb4f + key[3] * 0x94d049bb133111eb;
        hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
        for (size_t probe = hash >> 32;; ++probe) {
            uint32_t& slot = slots_[probe & (slots_.size() - 1)];
            if (slot == 0) {
                keys_.push_back(key);
                slot = keys_.size();
                return slot - 1;
            }
            const WeldKey& other = keys_[slot - 1];
            uint32_t difference = 0;
            for (size_t i = 0; i < key.size(); ++i) difference |= other[i] ^ key[i];
            if (difference == 0) return slot - 1;
        }
    }

    std::vector<WeldKey> take_keys() { return std::move(keys_); }

private:
    std::vector<uint32_t> slots_;  ///< A key's number plus one.
    std::vector<WeldKey> keys_;
};

/// Gives each corner for which `key_of` has a key a vertex number, counting from `first_vertex`.
/// Calls `resize(total)` and then `store(vertex, key)` for each new vertex. Keys are merged only
/// within blocks, whose tables stay in cache: a vertex on the border of two is stored twice.
template <class KeyOf, class Resize, class Store>
void weld_corners(std::span<uint32_t> indices, size_t first_vertex, const KeyOf& key_of,
                  const Resize& resize, const Store& store) {
    struct Block {
        std::vector<WeldKey> keys;
        std::vector<bool> welded;
        size_t first_vertex = 0;
    };
    std::vector<Block> blocks = map_blocks(indices.size(), [&](size_t first, size_t end) {
        std::optional<KeyTable> table;
        Block block{.welded = std::vector<bool>(end - first)};
        for (size_t i = first; i < end; ++i) {
            const std::optional<WeldKey> key = key_of(i);
            if (!key) continue;
            if (!table) table.emplace(end - i);
            indices[i] = table->number_of(*key);
            block.welded[i - first] = true;
        }
        if (table) block.keys = table->take_keys();
        return block;
    });
    for (Block& block : blocks) {
        block.first_vertex = first_vertex;
        first_vertex += block.keys.size();
    }
    resize(first_vertex);
    for_each_block(indices.size(), [&](size_t first, size_t end) {
        const Block& block = blocks[first / items_per_block];
        if (block.keys.empty()) return;
        for (size_t i = first; i < end; ++i) {
            if (block.welded[i - first]) indices[i] += block.first_vertex;
        }
        for (size_t i = 0; i < block.keys.size(); ++i) store(block.first_vertex + i, block.keys[i]);
    });
}

}  // namespace triptych
