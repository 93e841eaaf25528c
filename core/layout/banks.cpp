#include "core/layout/banks.h"

#include <algorithm>
#include <bit>
#include <map>

#include "core/support/integers.h"

namespace warpglass {
namespace {

int64_t first_byte(const LaneAddress& lane) {
    return floor_div(lane.bit_offset, 8);
}

int64_t last_byte(const Request& request, const LaneAddress& lane) {
    return floor_div(lane.bit_offset + request.bits - 1, 8);
}

}  // namespace

int phase_of(const Request& request, const LaneAddress& lane) {
    const int lanes_in_phase = bank_line_bytes / std::max(bank_bytes, request.bits / 8);
    return lane.thread % warp_size / lanes_in_phase;
}

std::vector<BankPhase> bank_phases(const Request& request, int64_t base_byte) {
    std::map<int, std::vector<int64_t>> words_in_phase;
    for (const LaneAddress& lane : request.lanes) {
        std::vector<int64_t>& words = words_in_phase[phase_of(request, lane)];
        const int64_t last = (base_byte + last_byte(request, lane)) / bank_bytes;
        for (int64_t word = (base_byte + first_byte(lane)) / bank_bytes; word <= last; ++word) {
            words.push_back(word);
        }
    }
    std::vector<BankPhase> phases;
    for (auto& [number, words] : words_in_phase) {
        if (!request.atomic) {
            std::sort(words.begin(), words.end());
            words.erase(std::unique(words.begin(), words.end()), words.end());
        }
        BankPhase phase{.phase = number, .words = std::vector<int>(bank_count)};
        for (const int64_t word : words) {
            phase.ways = std::max(phase.ways, ++phase.words[floor_mod(word, bank_count)]);
        }
        phases.push_back(std::move(phase));
    }
    return phases;
}

int bank_ways(const Request& request, int64_t base_byte) {
    int ways = 1;
    for (const BankPhase& phase : bank_phases(request, base_byte)) {
        ways = std::max(ways, phase.ways);
    }
    return ways;
}

double SectorUse::efficiency() const {
    return sectors == 0 ? 1 : static_cast<double>(used_bytes) / static_cast<double>(sectors * sector_bytes);
}

SectorUse sector_use(const Request& request) {
    std::map<int64_t, uint32_t> bytes_in_sector;  // one bit for each
    for (const LaneAddress& lane : request.lanes) {
        for (int64_t byte = first_byte(lane); byte <= last_byte(request, lane); ++byte) {
            bytes_in_sector[floor_div(byte, sector_bytes)] |= uint32_t{1} << floor_mod(byte, sector_bytes);
        }
    }
    SectorUse use{.sectors = static_cast<int64_t>(bytes_in_sector.size())};
    for (const auto& [sector, bytes] : bytes_in_sector) {
        use.used_bytes += std::popcount(bytes);
    }
    return use;
}

}  // namespace warpglass
