#include "views/atlas/atlas_page.h"

#include <gmock/gmock.h>

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QPushButton>
#include <QTabBar>
#include <QTest>

#include <set>

#include "views/atlas/fragment_board.h"
#include "views/atlas/register_strips.h"
#include "views/atlas/tile_picture.h"
#include "views/panel/notice_bar.h"
#include "views/session/session.h"

namespace warpglass::views {
namespace {

using testing::HasSubstr;

class AtlasPageTest : public testing::Test {
protected:
    AtlasPageTest() {
        page_.resize(1280, 640);
        page_.show();
        QCoreApplication::processEvents();
    }

    template <typename Widget>
    Widget* shown(const QString& name = {}) const {
        for (QWidget* child : page_.findChildren<QWidget*>()) {
            auto* widget = dynamic_cast<Widget*>(child);
            if (widget != nullptr && widget->isVisible() &&
                (name.isEmpty() || widget->accessibleName() == name)) {
                return widget;
            }
        }
        throw std::invalid_argument(name.toStdString());
    }

    std::string text(const QString& name) const { return shown<QLabel>(name)->text().toStdString(); }

    static void hover(QWidget* widget, const QRectF& area) {
        QMouseEvent move(QEvent::MouseMove, area.center(), area.center(), Qt::NoButton, {}, {});
        QCoreApplication::sendEvent(widget, &move);
    }

    void click(const QString& button) {
        shown<QPushButton>(button)->click();
        ASSERT_TRUE(QTest::qWaitFor([this] { return !page_.isBusy(); }, 120000));
    }

    Session session_{realToolchain()};
    AtlasPage page_{session_};
};

TEST_F(AtlasPageTest, FiltersAndSaysWhenNothingMatches) {
    const QAbstractItemModelTester tester(shown<QListView>("Instructions")->model(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    shown<QComboBox>("Target")->setCurrentText("sm_75");
    shown<QComboBox>("Dtype of an operand")->setCurrentText("int4");
    shown<QComboBox>("K")->setCurrentText("k32");
    EXPECT_EQ(page_.row()->opcode, "mma.sync.aligned.m8n8k32.row.col.s32.s4.s4.s32");
    shown<QComboBox>("M")->setCurrentText("m64");
    EXPECT_EQ(page_.row(), nullptr);
    page_.showEntry("ldmatrix.sync.aligned.m8n8.x4.shared.b16");
    EXPECT_EQ(page_.row()->matrices, 4);
}

TEST_F(AtlasPageTest, AnswersTheKeyboardAndTheMouse) {
    QTest::keyClicks(shown<QLineEdit>("Question"), "who holds A[5, 9]?");
    EXPECT_THAT(text("Answer"), HasSubstr("lane 20, in register 2, bits 16–31"));
    auto* board = shown<FragmentBoard>();
    hover(board, board->areaOf(2, {9, 3}));
    EXPECT_THAT(text("Answer"), HasSubstr("C[9, 3] is held by lane 5"));
    hover(board, {});
    EXPECT_THAT(text("Answer"), HasSubstr("A[5, 9]"));
    QTest::keyClick(board, Qt::Key_Right);
    EXPECT_THAT(text("Answer"), HasSubstr("A[5, 10] is held by lane 21"));

    auto* strips = shown<RegisterStrips>();
    EXPECT_LT(strips->areaOf(1, 1).left(), strips->areaOf(1, 0).left()) << "the highest bits are on the left";
    QTest::mouseClick(strips, Qt::LeftButton, {}, strips->areaOf(1, 3).center().toPoint());
    EXPECT_THAT(text("Answer"), HasSubstr("B[11, 5] is held by lane 21"));
}

TEST_F(AtlasPageTest, DrawsEveryKindOfRowWithinItsWidth) {
    std::set<std::tuple<Family, int, int, int, bool, bool, bool>> kinds;
    for (const Instruction& row : catalogue()) {
        if (kinds
                .emplace(row.family, row.m, row.k, row.a.slot_bits, row.n == 256, row.metadata.has_value(),
                         row.scale.has_value())
                .second) {
            page_.showEntry(QString::fromStdString(row.opcode));
            QCoreApplication::processEvents();
            const auto* board = shown<FragmentBoard>();
            EXPECT_LE(board->minimumWidth(), board->parentWidget()->parentWidget()->width()) << row.opcode;
        }
    }
}

TEST_F(AtlasPageTest, ShowsWhereAChunkLiesAndOffersOnlyLegalModes) {
    page_.showEntry("wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16");
    shown<QTabBar>("Views of the instruction")->setCurrentIndex(1);
    shown<QComboBox>("Swizzle mode")->setCurrentText("32-byte swizzle");
    hover(shown<TilePicture>(), shown<TilePicture>()->areaOf({4, 0}, true));
    EXPECT_THAT(text("The chunk under the mouse"), HasSubstr("n = 4, k = 0–7 starts at byte 144"));
    page_.showEntry("wgmma.mma_async.sp.sync.aligned.m64n64k32.f32.f16.f16");
    EXPECT_EQ(shown<QComboBox>("Swizzle mode")->currentText(), "128-byte swizzle");

    page_.showEntry("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group");
    QComboBox* dtype = shown<QComboBox>("Dtype");
    for (int index = 0; index < dtype->count(); ++index) {
        dtype->setCurrentIndex(index);
        hover(shown<TilePicture>(), shown<TilePicture>()->areaOf({1, 0}, false));
        EXPECT_THAT(text("The chunk under the mouse"), HasSubstr("byte 144"));
    }
}

TEST_F(AtlasPageTest, WritesAKernelOrLeadsToTheRowThatAGemmTakes) {
    std::vector<atlas::RowKernel> written;
    QObject::connect(&page_, &AtlasPage::kernelWritten,
                     [&](const atlas::RowKernel& kernel) { written.push_back(kernel); });
    page_.showEntry("mma.sync.aligned.m16n8k32.row.col.satfinite.s32.s8.s8.s32");
    click("Open as Kernel");
    EXPECT_THAT(shown<NoticeBar>()->text().toStdString(), HasSubstr("clamps"));
    shown<NoticeBar>()->findChild<QAbstractButton*>()->click();
    shown<QComboBox>("Target")->setCurrentText("sm_89");
    click("Open as Kernel");
    ASSERT_EQ(written.size(), 1);
    EXPECT_EQ(written[0].arch, Arch::sm_89);
    EXPECT_THAT(written[0].text, HasSubstr("m16n8k32.row.col.s32.s8.s8.s32"));
}

TEST_F(AtlasPageTest, SaysWhatIsMissingToVerify) {
    session_.setRunOptions({.via = {"false"}});
    click("Verify on This Device");
    EXPECT_THAT(shown<NoticeBar>()->text().toStdString(), HasSubstr("A row is verified on a GPU."));
    EXPECT_TRUE(shown<QPushButton>("Verify on This Device")->isEnabled());
}

}  // namespace
}  // namespace warpglass::views
