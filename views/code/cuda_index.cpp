#include "views/code/cuda_index.h"

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace warpglass::views {
namespace {

// Clang counts from 1, and its columns are bytes.
TextPlace placeOf(const Listing& cuda, int line, int byteColumn) {
    if (line < 1 || line > std::ssize(cuda.rows)) {
        return {};
    }
    const QByteArray before = cuda.rows[line - 1].text.toUtf8().left(byteColumn - 1);
    return {line - 1, static_cast<int>(QString::fromUtf8(before).size())};
}

void readAnswer(const QJsonObject& answer, const Listing& cuda, CudaIndex& index) {
    for (const QJsonValue entry : answer["outline"].toArray()) {
        index.outline.push_back({entry["name"].toString(), entry["kind"].toString() == "kernel",
                                 entry["line"].toInt() - 1, entry["last_line"].toInt() - 1});
        QStringList declared;
        for (const QJsonValue parameter : entry["parameters"].toArray()) {
            using Kind = ptx::DraftParameter::Kind;
            const QString kind = parameter["kind"].toString();
            declared << parameter["type"].toString() + ' ' + parameter["name"].toString();
            index.outline.back().parameters.push_back(
                {parameter["name"].toString().toStdString(),
                 kind == "pointer"      ? Kind::pointer
                 : kind == "tensor_map" ? Kind::tensor_map
                                        : Kind::scalar,
                 find_dtype(parameter["dtype"].toString().toStdString()).value_or(DType::uint8)});
        }
        index.outline.back().signature = entry["name"].toString() + '(' + declared.join(", ") + ')';
    }
    for (const QJsonValue use : answer["references"].toArray()) {
        const TextPlace start = placeOf(cuda, use[0].toInt(), use[1].toInt());
        const TextPlace end = placeOf(cuda, use[0].toInt(), use[1].toInt() + use[2].toInt());
        index.uses.push_back(
            {start, end.column - start.column, placeOf(cuda, use[3].toInt(), use[4].toInt())});
    }
    for (const QJsonValue found : answer["instructions"].toArray()) {
        index.instructions.push_back({found["opcode"].toString(), found["line"].toInt(),
                                      found["header"].toString(), found["in_tree"].toBool()});
    }
    for (const QJsonValue header : answer["missing_headers"].toArray()) {
        index.missingHeaders << header.toString();
    }
    index.missingHeaders.removeDuplicates();
    index.errors = answer["errors"].toInt();
    index.wasRead = true;
}

}  // namespace

const OutlineEntry* CudaIndex::entryAround(int row) const {
    const OutlineEntry* innermost = nullptr;
    for (const OutlineEntry& entry : outline) {
        if (entry.firstRow <= row && row <= entry.lastRow) {
            innermost = &entry;
        }
    }
    return innermost;
}

std::optional<TextPlace> CudaIndex::definitionAt(TextPlace place) const {
    for (const NameUse& use : uses) {
        if (use.place <= place && place <= TextPlace{use.place.row, use.place.column + use.length}) {
            return use.definition;
        }
    }
    return std::nullopt;
}

CudaIndex indexCuda(const Listing& cuda, const QString& path, const HelperProgram& clang,
                    const Progress& progress) {
    std::vector<std::string> arguments{"index"};
    if (!path.isEmpty()) {
        arguments.push_back(path.toStdString());
    }
    const HelperAnswer answer = clang.ask(arguments, cuda.text().toStdString(), progress);
    CudaIndex index{.problem = answer.problem};
    if (!answer.output) {
        return index;
    }
    const QJsonDocument document = QJsonDocument::fromJson(QByteArray::fromStdString(*answer.output));
    if (document.isObject()) {
        readAnswer(document.object(), cuda, index);
    } else {
        index.problem =
            QCoreApplication::translate("CudaIndex", "The answer of `%1` could not be read.").arg(clang.name);
    }
    return index;
}

}  // namespace warpglass::views
