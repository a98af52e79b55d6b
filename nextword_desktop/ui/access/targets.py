"""What can be pressed in a window, for dwelling and for scanning.

Places are counted within a window and never on the screen, which Wayland does not allow.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import batched, groupby

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt, QTimer
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLineEdit,
    QListView,
    QMenu,
    QMenuBar,
    QPlainTextEdit,
    QScrollBar,
    QStyle,
    QStyleOptionSlider,
    QTabBar,
    QToolButton,
    QTreeView,
    QWidget,
)

from nextword_desktop.ui.access.named_keys import send_key
from nextword_desktop.ui.widgets.controls import REPEATS

FIELDS = (QLineEdit, QPlainTextEdit)
_LONGEST_ROW = 8
_CHECK_BOX = 12
_NO_MODIFIER = Qt.KeyboardModifier.NoModifier


@dataclass
class Target:
    widget: QWidget
    area: QRect
    """Within the widget."""
    label: str
    command: Callable[[], object]
    repeats: bool = False
    """Whether it is usually wanted several times in a row."""

    def __post_init__(self) -> None:
        # PySide gives up on a widget of Qt's own when the wrapper of a parent goes.
        self._parents = [self.widget]
        while parent := self._parents[-1].parentWidget():
            self._parents.append(parent)
        self.place = self.area.translated(self.widget.mapTo(self.widget.window(), QPoint()))
        """The area within the window."""

    def press(self) -> None:
        # Later, because a command can run an event loop of its own, as a file dialog's Save does.
        QTimer.singleShot(0, self.widget, self.command)


type Rows = list[list[Target]]


def parts_of(widget: QWidget) -> Rows:
    """Most controls are one target. Menus, lists and bars have rows of them."""
    whole, parent = widget.rect(), widget.parentWidget()
    match widget:
        case QToolButton() if widget.menu():
            return [[Target(widget, whole, widget.text(), partial(_show_menu, widget))]]
        case QAbstractButton():
            repeats = bool(widget.property(REPEATS))
            return [[Target(widget, whole, widget.text(), widget.click, repeats)]]
        case QComboBox():
            return [[Target(widget, whole, widget.currentText(), widget.showPopup)]]
        case QMenu() | QMenuBar():
            sections = groupby(widget.actions(), QAction.isSeparator)
            return [list(_items(widget, each)) for is_line, each in sections if not is_line]
        case QTabBar():
            return [list(_tabs(widget))]
        case QScrollBar():
            return [list(_pages(widget))]
    if isinstance(parent, QListView | QTreeView) and widget is parent.viewport():
        return list(map(list, batched(_entries(parent), _LONGEST_ROW, strict=False)))
    return []


def target_at(widget: QWidget, point: QPoint) -> Target | None:
    targets = (target for row in parts_of(widget) for target in row)
    return next((target for target in targets if target.area.contains(point)), None)


def rows_in(container: QWidget, without: Collection[QWidget] = ()) -> Rows:
    """All that is in view, from the top down. Controls that stand side by side share a row."""
    found = list(_walk(container, container.window().rect(), without))
    rows: Rows = []
    for row in sorted(found, key=lambda row: row[0].place.top()):
        if rows and len(row) == 1 and _are_abreast(rows[-1][0], row[0]):
            rows[-1].append(row[0])
        else:
            rows.append(row)
    return [sorted(row, key=lambda target: target.place.left()) for row in rows]


def click(widget: QWidget, point: QPoint, modifiers: Qt.KeyboardModifier = _NO_MODIFIER) -> None:
    """Through the window, so that the focus moves as it does for a real click."""
    window, screen = widget.window().windowHandle(), QPointF(widget.mapToGlobal(point))
    local = QPointF(widget.mapTo(widget.window(), point))
    left, none = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
    for kind, held in (
        (QEvent.Type.MouseButtonPress, left),
        (QEvent.Type.MouseButtonRelease, none),
    ):
        QApplication.postEvent(window, QMouseEvent(kind, local, screen, left, held, modifiers))


def _walk(widget: QWidget, view: QRect, without: Collection[QWidget]) -> Iterator[list[Target]]:
    if widget in without or not (widget.isVisible() and widget.isEnabled()):
        return
    view = view.intersected(widget.rect().translated(widget.mapTo(widget.window(), QPoint())))
    rows = parts_of(widget)
    if isinstance(widget, FIELDS) and not (widget.isReadOnly() or _has_focus(widget)):
        rows = [[Target(widget, widget.rect(), "", partial(_focus, widget))]]
    for row in rows:
        if seen := [target for target in row if view.contains(target.place.center())]:
            yield seen
    for child in widget.children():
        if isinstance(child, QWidget) and not child.isWindow():
            yield from _walk(child, view, without)


def _has_focus(widget: QWidget) -> bool:
    """Within its window, which need not be the active one."""
    return widget.window().focusWidget() in (widget, widget.focusProxy() or widget)


def _are_abreast(one: Target, other: Target) -> bool:
    first, second = one.place, other.place
    return abs(first.center().y() - second.center().y()) < min(first.height(), second.height()) / 2


def _show_menu(button: QToolButton) -> None:
    button.menu().popup(button.mapToGlobal(button.rect().bottomLeft()))


def _focus(field: QWidget) -> None:
    field.setFocus(Qt.FocusReason.TabFocusReason)


def _items(menu: QMenu | QMenuBar, actions: Iterator[QAction]) -> Iterator[Target]:
    for action in actions:
        if action.isEnabled() and action.isVisible():
            choose = partial(_choose, menu, action)
            yield Target(menu, menu.actionGeometry(action), action.text(), choose)


def _choose(menu: QMenu | QMenuBar, action: QAction) -> None:
    menu.setActiveAction(action)
    if isinstance(menu, QMenu):
        send_key(menu, Qt.Key.Key_Return, _NO_MODIFIER)


def _tabs(bar: QTabBar) -> Iterator[Target]:
    for tab in range(bar.count()):
        yield Target(bar, bar.tabRect(tab), bar.tabText(tab), partial(bar.setCurrentIndex, tab))


def _pages(bar: QScrollBar) -> Iterator[Target]:
    """The groove on each side of the handle."""
    option = QStyleOptionSlider()
    bar.initStyleOption(option)
    parts, actions = QStyle.SubControl, QScrollBar.SliderAction
    for label, part, action, end in (
        ("Page back", parts.SC_ScrollBarSubPage, actions.SliderPageStepSub, bar.minimum()),
        ("Page on", parts.SC_ScrollBarAddPage, actions.SliderPageStepAdd, bar.maximum()),
    ):
        area = bar.style().subControlRect(QStyle.ComplexControl.CC_ScrollBar, option, part, bar)
        if bar.value() != end:
            yield Target(bar, area, label, partial(bar.triggerAction, action), repeats=True)


def _entries(view: QAbstractItemView) -> Iterator[Target]:
    page, model, root = view.viewport(), view.model(), view.rootIndex()
    first = max(view.indexAt(QPoint(_CHECK_BOX, _CHECK_BOX)).row(), 0)
    for number in range(first, model.rowCount(root) if model else 0):
        index = model.index(number, 0, root)
        area = view.visualRect(index)
        if isinstance(view, QTreeView):
            area.setRight(page.width())
        if area.top() > page.height() or area.left() > page.width():
            return
        if area := area.intersected(page.rect()):
            # At its start, where an entry has its check box if it has one.
            start = QPoint(area.left() + _CHECK_BOX, area.center().y())
            yield Target(page, area, str(index.data() or ""), partial(click, page, start))
