#include "views/theme/flat_style.h"

#include <QMainWindow>
#include <QPainter>
#include <QStyleOption>
#include <QTabBar>

#include <algorithm>

#include "views/theme/icons.h"

namespace warpglass::views {
namespace {

constexpr int controlHeight = 26;
constexpr int chevronWidth = 14;
constexpr int shortestHandle = 28;

bool has(const QStyleOption* option, QStyle::State flags) {
    return option->state.testAnyFlags(flags);
}

bool hasKeyboardFocus(const QStyleOption* option) {
    return has(option, QStyle::State_HasFocus) && has(option, QStyle::State_KeyboardFocusChange);
}

void drawBox(QPainter* painter, const QRect& rect, const QColor& fill, const QColor& edge,
             double radius = 5) {
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(edge);
    painter->setBrush(fill);
    painter->drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter->restore();
}

void drawGlyph(QPainter* painter, const QRect& rect, const char* name, Token token = Token::Muted) {
    QRect square(0, 0, 14, 14);
    square.moveCenter(rect.center());
    icon(name, token).paint(painter, square);
}

void drawButton(QPainter* painter, const QStyleOption* option, bool framed) {
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
    const bool leads = button != nullptr && button->features.testFlag(QStyleOptionButton::DefaultButton);
    const bool lit = leads || has(option, QStyle::State_On | QStyle::State_Sunken);
    const bool hovered = has(option, QStyle::State_MouseOver) && has(option, QStyle::State_Enabled);
    QColor fill = framed ? color(Token::Surface) : QColor(Qt::transparent);
    if (lit || hovered) {
        fill = color(lit ? Token::AccentSoft : Token::Border);
        fill.setAlpha(lit ? 255 : 130);
    }
    const QColor edge = framed ? color(Token::Border) : QColor(Qt::transparent);
    drawBox(painter, option->rect, fill, leads || hasKeyboardFocus(option) ? color(Token::Accent) : edge);
}

void drawCheck(QPainter* painter, const QStyleOption* option) {
    const bool on = has(option, QStyle::State_On);
    const QColor accent = color(has(option, QStyle::State_Enabled) ? Token::Accent : Token::Faint);
    drawBox(painter, option->rect, on ? accent : color(Token::Surface), on ? accent : color(Token::Faint), 3);
    if (on) {
        drawGlyph(painter, option->rect, "check", Token::OnAccent);
    }
}

bool opensMenu(const QStyleOptionToolButton& button) {
    return button.features.testFlag(QStyleOptionToolButton::HasMenu) &&
           !button.features.testFlag(QStyleOptionToolButton::MenuButtonPopup);
}

// A menu button with an icon says what it is by that icon; one without gets a chevron.
bool showsWordsOnly(const QStyleOptionToolButton& button) {
    return button.icon.isNull() || button.toolButtonStyle == Qt::ToolButtonTextOnly;
}

void drawBottomLine(QPainter* painter, const QRect& rect) {
    painter->fillRect(rect.left(), rect.bottom(), rect.width(), 1, color(Token::Border));
}

void drawTab(QPainter* painter, const QStyleOption* option) {
    const QRect& rect = option->rect;
    if (has(option, QStyle::State_Selected)) {
        painter->fillRect(rect.left() + 4, rect.bottom() - 1, rect.width() - 8, 2, color(Token::Accent));
    } else if (has(option, QStyle::State_MouseOver)) {
        painter->fillRect(rect.left() + 4, rect.bottom() - 1, rect.width() - 8, 2, color(Token::Border));
    }
}

void drawProgress(QPainter* painter, const QStyleOptionProgressBar& bar) {
    QRect done = bar.rect;
    if (bar.maximum > bar.minimum) {
        const int64_t range = int64_t{bar.maximum} - bar.minimum;
        done.setWidth(static_cast<int>(done.width() * (int64_t{bar.progress} - bar.minimum) / range));
    }
    if (done.width() > 0) {
        const Token fill = bar.textVisible || bar.maximum == bar.minimum ? Token::AccentSoft : Token::Accent;
        drawBox(painter, done, color(fill), Qt::transparent, 3);
    }
}

// A scroll bar has no arrows: the groove is all of it.
QRect scrollBarPart(const QStyleOptionSlider& bar, QStyle::SubControl part) {
    const bool horizontal = bar.orientation == Qt::Horizontal;
    const int length = horizontal ? bar.rect.width() : bar.rect.height();
    const int64_t whole = std::max<int64_t>(int64_t{bar.maximum} - bar.minimum + bar.pageStep, 1);
    const int handle =
        std::min(length, std::max(shortestHandle, static_cast<int>(int64_t{length} * bar.pageStep / whole)));
    const int start = QStyle::sliderPositionFromValue(bar.minimum, bar.maximum, bar.sliderPosition,
                                                      length - handle, bar.upsideDown);
    const auto along = [&](int from, int to) {
        return horizontal ? QRect(from, 0, to - from, bar.rect.height())
                          : QRect(0, from, bar.rect.width(), to - from);
    };
    switch (part) {
    case QStyle::SC_ScrollBarGroove:
        return along(0, length);
    case QStyle::SC_ScrollBarSlider:
        return along(start, start + handle);
    case QStyle::SC_ScrollBarSubPage:
        return along(0, start);
    case QStyle::SC_ScrollBarAddPage:
        return along(start + handle, length);
    default:
        return {};
    }
}

void drawScrollBar(QPainter* painter, const QStyleOptionSlider& bar) {
    painter->fillRect(bar.rect, color(Token::Surface));
    if (bar.maximum > bar.minimum) {
        QColor fill = color(Token::Faint);
        fill.setAlpha(has(&bar, QStyle::State_MouseOver | QStyle::State_Sunken) ? 220 : 110);
        const QRect handle = scrollBarPart(bar, QStyle::SC_ScrollBarSlider).adjusted(2, 2, -2, -2);
        drawBox(painter, handle, fill, Qt::transparent, 3);
    }
}

}  // namespace

FlatStyle::FlatStyle() : QProxyStyle("Fusion") {}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
    switch (element) {
    case PE_PanelButtonCommand:
        return drawButton(painter, option, true);
    case PE_PanelButtonTool:
        // A tab bar's arrows lie over its tabs.
        if (widget != nullptr && qobject_cast<QTabBar*>(widget->parentWidget()) != nullptr) {
            painter->fillRect(option->rect, color(Token::Window));
            return drawButton(painter, option, false);
        }
        return drawButton(painter, option, !has(option, State_AutoRaise));
    case PE_FrameLineEdit:
        return drawBox(painter, option->rect, Qt::transparent,
                       color(has(option, State_HasFocus) ? Token::Accent : Token::Border));
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck:
        return drawCheck(painter, option);
    case PE_IndicatorTabClose:
        return drawGlyph(painter, option->rect, "close",
                         has(option, State_MouseOver) ? Token::Text : Token::Faint);
    case PE_IndicatorArrowLeft:
    case PE_IndicatorArrowRight:
        return drawGlyph(painter, option->rect,
                         element == PE_IndicatorArrowLeft ? "chevron-left" : "chevron-right",
                         has(option, State_Enabled) ? Token::Muted : Token::Border);
    case PE_IndicatorBranch:
        if (has(option, State_Children)) {
            drawGlyph(painter, option->rect, has(option, State_Open) ? "chevron-down" : "chevron-right");
        }
        return;
    case PE_IndicatorDockWidgetResizeHandle:
        return painter->fillRect(option->rect, color(Token::Border));
    case PE_PanelScrollAreaCorner:
        return painter->fillRect(option->rect, color(Token::Surface));
    case PE_IndicatorToolBarSeparator:
        return painter->fillRect(option->rect.center().x(), option->rect.top() + 5, 1,
                                 option->rect.height() - 10, color(Token::Border));
    case PE_Frame:
    case PE_FrameMenu:
    case PE_FrameDockWidget:
        return drawBox(painter, option->rect, Qt::transparent, color(Token::Border), 0);
    case PE_PanelMenu:
        return drawBox(painter, option->rect, color(Token::Surface), color(Token::Border), 0);
    case PE_PanelTipLabel:
        return drawBox(painter, option->rect, color(Token::Raised), color(Token::Border), 0);
    case PE_FrameFocusRect:
        if (has(option, State_KeyboardFocusChange)) {
            drawBox(painter, option->rect, Qt::transparent, color(Token::Accent), 3);
        }
        return;
    case PE_IndicatorTabTearLeft:
    case PE_IndicatorTabTearRight:
    case PE_FrameTabBarBase:
    case PE_FrameTabWidget:
    case PE_FrameStatusBarItem:
        return;
    default:
        return QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
    switch (element) {
    case CE_TabBarTabShape:
        return drawTab(painter, option);
    case CE_TabBarTabLabel:
        if (const auto* tab = qstyleoption_cast<const QStyleOptionTab*>(option)) {
            QStyleOptionTab label = *tab;
            label.palette.setColor(QPalette::WindowText,
                                   color(has(option, State_Selected) ? Token::Text : Token::Muted));
            QProxyStyle::drawControl(element, &label, painter, widget);
        }
        return;
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
        painter->fillRect(option->rect, color(Token::Surface));
        return drawBottomLine(painter, option->rect);
    case CE_HeaderLabel:
        if (const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option)) {
            QStyleOptionHeader label = *header;
            label.palette.setColor(QPalette::ButtonText, color(Token::Muted));
            QProxyStyle::drawControl(element, &label, painter, widget);
        }
        return;
    case CE_MenuBarItem:
        if (const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option)) {
            painter->fillRect(item->rect,
                              color(has(item, State_Selected) ? Token::AccentSoft : Token::Window));
            painter->setPen(color(Token::Text));
            painter->drawText(item->rect, Qt::AlignCenter | Qt::TextHideMnemonic, item->text);
        }
        return;
    case CE_ComboBoxLabel:
        if (const auto* box = qstyleoption_cast<const QStyleOptionComboBox*>(option)) {
            QStyleOptionComboBox label = *box;
            const int room = subControlRect(CC_ComboBox, box, SC_ComboBoxEditField, widget).width() - 2;
            label.currentText = box->fontMetrics.elidedText(box->currentText, Qt::ElideRight, room);
            QProxyStyle::drawControl(element, &label, painter, widget);
        }
        return;
    case CE_ToolBar:
        return drawBottomLine(painter, option->rect);
    case CE_MenuBarEmptyArea:
        return painter->fillRect(option->rect, color(Token::Window));
    case CE_Splitter:
        return painter->fillRect(option->rect, color(Token::Border));
    case CE_ProgressBarGroove:
        return drawBox(painter, option->rect, color(Token::Raised), Qt::transparent, 3);
    case CE_ProgressBarContents:
        if (const auto* bar = qstyleoption_cast<const QStyleOptionProgressBar*>(option)) {
            drawProgress(painter, *bar);
        }
        return;
    default:
        return QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                   QPainter* painter, const QWidget* widget) const {
    const auto* slider = qstyleoption_cast<const QStyleOptionSlider*>(option);
    if (control == CC_ScrollBar && slider != nullptr) {
        drawScrollBar(painter, *slider);
    } else if (const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
               control == CC_ToolButton && button != nullptr && opensMenu(*button)) {
        QStyleOptionToolButton plain = *button;
        plain.features &= ~QStyleOptionToolButton::HasMenu;
        if (showsWordsOnly(plain)) {
            plain.rect.adjust(0, 0, -chevronWidth, 0);
            drawGlyph(painter, button->rect.adjusted(plain.rect.width() - 4, 0, 0, 0), "chevron-down");
        }
        QProxyStyle::drawComplexControl(control, &plain, painter, widget);
    } else if (control == CC_ComboBox) {
        drawButton(painter, option, true);
        drawGlyph(painter, subControlRect(control, option, SC_ComboBoxArrow, widget), "chevron-down",
                  has(option, State_Enabled) ? Token::Muted : Token::Border);
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                                const QWidget* widget) const {
    const auto* slider = qstyleoption_cast<const QStyleOptionSlider*>(option);
    if (control == CC_ScrollBar && slider != nullptr) {
        return scrollBarPart(*slider, part);
    }
    const QRect rect = QProxyStyle::subControlRect(control, option, part, widget);
    return control == CC_ComboBox && part == SC_ComboBoxEditField ? rect.adjusted(3, 0, 0, 0) : rect;
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                  const QWidget* widget) const {
    const QSize usual = QProxyStyle::sizeFromContents(type, option, size, widget);
    switch (type) {
    case CT_ComboBox:
        return {usual.width() + 8, controlHeight};
    case CT_PushButton:
        return {usual.width() + 8, std::max(usual.height(), controlHeight)};
    case CT_ToolButton: {
        const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
        const bool hasChevron = button != nullptr && opensMenu(*button) && showsWordsOnly(*button);
        return (usual + QSize(hasChevron ? chevronWidth : 0, 0)).expandedTo({controlHeight, controlHeight});
    }
    case CT_LineEdit:
    case CT_SpinBox:
        return usual.expandedTo({controlHeight, controlHeight});
    case CT_ItemViewItem:
    case CT_HeaderSection:
        return usual.expandedTo({0, controlHeight - 2});
    case CT_MenuItem:
        return usual.height() < 16 ? usual : usual.expandedTo({0, controlHeight});
    case CT_TabBarTab:
        // Docks that share a place have their tabs in their title bars, so a main window's own take no room.
        if (widget != nullptr && qobject_cast<QMainWindow*>(widget->parentWidget()) != nullptr) {
            return {0, 0};
        }
        return {usual.width(), controlHeight + 4};
    default:
        return usual;
    }
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
    switch (metric) {
    case PM_ScrollBarExtent:
        return 11;
    case PM_DockWidgetSeparatorExtent:
    case PM_SplitterWidth:
        return 1;
    case PM_ToolBarIconSize:
    case PM_ButtonIconSize:
        return 16;
    case PM_TabBarTabHSpace:
        return 16;
    case PM_TabBarScrollButtonWidth:
        return 22;
    case PM_TabBarBaseOverlap:
        return 0;
    case PM_ToolTipLabelFrameWidth:
        return 6;
    case PM_ToolBarItemSpacing:
    case PM_ToolBarItemMargin:
        return 3;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* result) const {
    switch (hint) {
    case SH_ComboBox_Popup:
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
    case SH_UnderlineShortcut:
        return 0;
    case SH_Table_GridLineColor:
        return static_cast<int>(color(Token::Border).rgba());
    default:
        return QProxyStyle::styleHint(hint, option, widget, result);
    }
}

}  // namespace warpglass::views
