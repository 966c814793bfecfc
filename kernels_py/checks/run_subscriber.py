"""A subscriber that need not be told of each scalar access."""

from kernels_py.checks.base import Subscriber
from kernels_py.core.aicore import Core
from kernels_py.core.scalar_runs import Offer, ScalarRun


class RunSubscriber(Subscriber):
    """A memory space has runs only while all who subscribe to its accesses are of this kind."""

    def on_scalar_offer(self, core: Core, offer: Offer) -> None:
        """Refuse it if such an access could be reported or noted, or would make a pipe wait."""

    def on_scalar_run(self, core: Core, run: ScalarRun) -> None:
        """Offered accesses to global memory have been made. They have no other events.

        Those in the Unified Buffer come afterwards too, as one usual access for each offer.
        """
