// QScintilla's headers, which use the keywords that we build without.
#pragma once

#define signals Q_SIGNALS  // NOLINT(readability-identifier-naming)
#define slots Q_SLOTS      // NOLINT(readability-identifier-naming)
#include <Qsci/qsciabstractapis.h>
#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexercpp.h>
#include <Qsci/qscilexerpython.h>
#include <Qsci/qsciscintilla.h>
#undef signals
#undef slots
