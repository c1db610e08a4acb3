"""The explorer's use cases, admitted and audited like any other call."""

from attrs import frozen

from qingtian_core import limits
from qingtian_core.answers import Shown
from qingtian_core.arguments import SHOW, STORE, Parameter, Shape
from qingtian_core.credentials import Operation
from qingtian_core.explore.analysis import snapshot
from qingtian_core.explore.branches import branch
from qingtian_core.explore.calendar import calendar
from qingtian_core.explore.overview import overview
from qingtian_core.explore.pages import page
from qingtian_core.explore.results import Branch, Calendar, Overview, Page
from qingtian_core.service import Arguments, Service

_COUNT = limits.Limit(0, 0, limits.RECORD_BYTES)
_BRANCH = (
    STORE,
    Parameter("folder", Shape.TEXT),
    Parameter("matching", Shape.TEXT),
    Parameter("skip", Shape.COUNT, limit=_COUNT),
)
_SNAPSHOT = (*SHOW, Parameter("sha256", Shape.TEXT))
_PAGE = (*_SNAPSHOT, Parameter("before", Shape.COUNT, limit=_COUNT), Parameter("after", Shape.COUNT, limit=_COUNT))
_CALENDAR = (Parameter("date_from", Shape.DATE, required=True), Parameter("date_to", Shape.DATE, required=True))


@frozen
class Exploring:
    asking: Service
    browsing: Service
    """Also sees the agents' stores that were discovered and not added. No question goes to it."""

    def overview(self, arguments: Arguments) -> Overview:
        return self.browsing.browse(Operation.SOURCES, (), arguments, overview, Overview)

    def branch(self, arguments: Arguments) -> Branch:
        return self.browsing.browse(Operation.SOURCES, _BRANCH, arguments, branch, Branch)

    def page(self, arguments: Arguments) -> Page:
        return self.browsing.browse(Operation.SHOW, _PAGE, arguments, page, Page)

    def calendar(self, arguments: Arguments) -> Calendar:
        return self.asking.browse(Operation.QUERY, _CALENDAR, arguments, calendar, Calendar)

    def preview(self, arguments: Arguments) -> Shown:
        return self.browsing.browse(Operation.SHOW, _SNAPSHOT, arguments, snapshot, Shown)

    def release(self, arguments: Arguments) -> Shown:
        """The same lines, read again as they leave for an agent, so that the audit log says that they did."""
        return self.browsing.browse(Operation.ANALYZE, _SNAPSHOT, arguments, snapshot, Shown)
