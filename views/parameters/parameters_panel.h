// The parameters table. Changing a value compiles again, and leaves the file as it is.
#pragma once

#include "core/support/diagnostic.h"
#include "views/panel/panel.h"

namespace warpglass::views {

class ParametersModel;

class ParametersPanel : public Panel {
    Q_OBJECT

public:
    ParametersPanel(Session& session, Selection& selection, QWidget* parent = nullptr);

protected:
    void refresh() override;
    bool isStale() const override { return false; }

private:
    void applySettings(const Settings& settings);

    ParametersModel* model_;
    QAction* reset_;
};

}  // namespace warpglass::views
