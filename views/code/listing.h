// Generated code as rows that know which lines of the kernel, and of its CUDA, they come from.
#pragma once

#include <QString>

#include <cstdint>
#include <optional>
#include <vector>

#include "core/driver/machine_code.h"

namespace warpglass::views {

enum class Language : uint8_t { Plain, Ir, Cuda, Ptx, Sass };

// In a diff. A gap stands for unchanged rows that are left out.
enum class Change : uint8_t { None, Added, Removed, Gap };

// The part of a row that stands for an instruction of the atlas.
struct InstructionLink {
    int column = 0;
    int length = 0;  // 0 for no link
    QString opcode;

    bool operator==(const InstructionLink&) const = default;
};

// Lines count from 1, and 0 is none. Rows and columns count from 0, columns in UTF-16 units.
struct ListingRow {
    QString text;
    int sourceLine = 0;
    int cudaLine = 0;
    Change change = Change::None;
    InstructionLink link;

    bool operator==(const ListingRow&) const = default;
};

struct TextPlace {
    int row = 0;
    int column = 0;

    auto operator<=>(const TextPlace&) const = default;
};

// Neighbouring rows that come from one source line.
struct Passage {
    int firstRow = 0;
    int rows = 0;

    bool operator==(const Passage&) const = default;
};

struct Listing {
    Language language = Language::Plain;
    std::vector<ListingRow> rows;

    bool operator==(const Listing&) const = default;

    QString text() const;
    std::vector<Passage> passagesOf(int sourceLine) const;

    // The rows to show for a line. Compilers put a line's set-up ahead of its work, so these are its first
    // multiply if it has one, else its first large passage.
    std::optional<Passage> heartOf(int sourceLine) const;

    std::optional<int> firstRowOfCudaLine(int cudaLine) const;
    std::vector<TextPlace> find(const QString& needle) const;  // whatever the case
};

Listing plainListing(const QString& text, Language language);
Listing cudaListing(const Report& report);

// Of another compiler's kernel.
Listing ptxListing(const Foreign& foreign);

// Without blank rows and padding, to fit a narrow panel.
Listing machineListing(const Report& report, const MachineCode& code, Language language);

}  // namespace warpglass::views
