// The Code panel: what the kernel became, what that costs, and how it differs from a pinned compile.
#pragma once

#include <array>

#include "views/code/helper_program.h"
#include "views/code/listing.h"
#include "views/panel/panel.h"

class QStackedWidget;
class QTabBar;

namespace warpglass::views {

class ComparePage;
class ListingPane;
class PassesPage;
class ResourcesPage;

class CodePanel : public Panel {
    Q_OBJECT

public:
    CodePanel(Session& session, Selection& selection, QWidget* parent = nullptr,
              const HelperPrograms& programs = installedHelperPrograms());

    // "cuda", "ptx", "sass", "resources", "passes" or "compare"
    bool showView(const QString& name) override;
    bool isBusy() const override;

    ListingPane* currentPane() const;  // null on the Resources page

protected:
    void refresh() override;
    void followSelection(Selection::Parts parts) override;
    bool isStale() const override;

private:
    enum Tab : uint8_t { Cuda, Ptx, Sass, Resources, Passes, Compare, TabCount };

    void addActions();
    void turnTo(int tab);
    void showMachineCode(ListingPane& pane, CodeForm form, Language language);
    int selectedLine() const;

    QTabBar* tabs_;
    QStackedWidget* pages_;
    ResourcesPage* resources_;
    PassesPage* passes_;
    ComparePage* compare_;
    std::array<ListingPane*, TabCount> panes_{};
    int chosenCudaLine_ = 0;  // of the row last chosen, until another tab has shown its counterpart
    Tab chosenOn_ = Cuda;
};

}  // namespace warpglass::views
