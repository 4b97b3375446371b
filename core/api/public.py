"""Every type that a caller passes, receives or catches. `signoff` exports exactly these.

Where two classes share a name, `as` gives the one that they are exported under.
"""

# mypy: implicit-reexport
from signoff.core.api.backups import Backups
from signoff.core.api.changes import Changes
from signoff.core.api.findings import Findings
from signoff.core.api.goals import ProgressDesk
from signoff.core.api.health import Health
from signoff.core.api.inbox import AcceptTerms, Inbox, InboxFilter
from signoff.core.api.maintenance import Upkeep
from signoff.core.api.notes import Note, Notes
from signoff.core.api.recall import Recall
from signoff.core.api.recorder import Recorder, Standing as EdgeStanding
from signoff.core.api.store import Store
from signoff.core.api.trust import Standing, Trust
from signoff.core.base.clock import Clock, NewId
from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.changes.adopt import Progress
from signoff.core.changes.announcements import Announcements, IntendedWrite
from signoff.core.changes.kept_edits import KeptEdit, KeptEdits
from signoff.core.changes.options import ProposalOptions
from signoff.core.changes.orders import (
    Action,
    Decision,
    FileChange,
    Impact,
    Kind,
    Meta,
    Order,
    RollbackMethod,
    RollbackStatus,
    ScannerVerdict,
    State,
)
from signoff.core.changes.outcomes import Outcome, Outcomes
from signoff.core.changes.results import (
    BlameLine,
    FileConflict,
    Leftover,
    NotUndone,
    OrderRow,
    PartlyRefusedError,
    Readings,
    Residual,
    Review,
    RollbackPreview,
    RolledBack,
    Scan,
)
from signoff.core.changes.undo.options import OnConflict, OwnText, RollbackProgress
from signoff.core.changes.write_queue import WriteQueue
from signoff.core.edge.aggregate import Aggregate
from signoff.core.edge.bounds import Bound
from signoff.core.edge.conditions import Need
from signoff.core.edge.manifest import Manifest
from signoff.core.edge.preflight import Condition, Preflight
from signoff.core.edge.report import Checks, Report as EdgeReport
from signoff.core.edge.scratch import Entry
from signoff.core.edge.session import (
    Command,
    Commands,
    Options,
    Phase as EdgePhase,
    Place,
    Session,
    Staged,
)
from signoff.core.edge.system import System
from signoff.core.findings.claim import (
    Claim,
    CriterionResult,
    Remark,
    ResidualResult,
    RippleResult,
    SyncStatus,
)
from signoff.core.findings.contract import (
    Contract,
    Criterion,
    Method,
    Residual as ContractResidual,
)
from signoff.core.findings.finding import (
    Attempt,
    Baseline,
    Decision as FixDecision,
    Finding,
    FindingState,
    Fix,
    Outcome as FindingOutcome,
    SelfCheckMode,
    SignedContract,
)
from signoff.core.findings.measure.patch import FileChange as FixFileChange
from signoff.core.findings.verdict import (
    Check,
    CheckId,
    Evidence as FixEvidence,
    Landed,
    Observations,
    Status,
    Verdict as FixVerdict,
)
from signoff.core.goals.choices import (
    DeltaKind,
    Outcome as DeliveryOutcome,
    Scale,
    Scope,
    TaskClass,
    TurnClient,
    VisionNeed,
)
from signoff.core.goals.closeout import Loose
from signoff.core.goals.evidence.confirm_and_replace import EvidenceDesk
from signoff.core.goals.evidence.evidence import Evidence as GoalEvidence, EvidenceStatus, Happening
from signoff.core.goals.experiments.experiment import (
    Artifact,
    Culprit,
    Edge,
    Experiment,
    Guardrail,
    Metric,
    Relation,
    Setup,
    Split,
    Trial,
    Verdict as TrialVerdict,
)
from signoff.core.goals.experiments.record_and_promote import Experiments
from signoff.core.goals.gaps import Action as GoalAction, Gap, GapKind
from signoff.core.goals.goal import Goal
from signoff.core.goals.lanes.attempt_cap import Hold
from signoff.core.goals.lanes.audit import Audit, Fault, Reading as AuditReading, Subject
from signoff.core.goals.lanes.lane import Lane, Profile, Remedy, RunningTurn
from signoff.core.goals.lanes.remedies import Remedies
from signoff.core.goals.lanes.vision import AdvancementPolicy, Vision
from signoff.core.goals.lifecycle import Goals, GoalStatus, LaneStatus
from signoff.core.goals.quota.budget import Budget, Limits
from signoff.core.goals.quota.quota import Quota
from signoff.core.goals.quota.should_run import Decision as GoalDecision, Situation
from signoff.core.goals.quota.spend import Quotas, Spend
from signoff.core.goals.quota.status import LaneSpend, QuotaStatus
from signoff.core.goals.quota.usage import Figure, TurnUsage, Usage
from signoff.core.goals.runs.refresh import Refreshed
from signoff.core.goals.runs.run import (
    Checkpoint,
    CheckpointDecision,
    Delivery,
    DeliveryKind,
    RepairDelta,
    Report,
    Run,
    Steps,
)
from signoff.core.goals.signals.add_and_use import Signals
from signoff.core.goals.signals.signal import Route, Signal, Use
from signoff.core.goals.sinks.configure import Sinks
from signoff.core.goals.sinks.sink import ErrorFamily, Sink, Sync, SyncOutcome
from signoff.core.goals.todos.add_and_update import Todos
from signoff.core.goals.todos.monitors import Monitors
from signoff.core.goals.todos.todo import Blocker, Monitor, Poll, Todo, TodoKind, TodoState
from signoff.core.goals.turns.run_turn import Turns
from signoff.core.goals.turns.turn import (
    Failure,
    Phase as TurnPhase,
    Plan as TurnPlan,
    Result,
    Turn,
    Turned,
)
from signoff.core.goals.workspaces import Workspace
from signoff.core.health.problem import ProblemKind as StatusProblemKind, StatusProblem
from signoff.core.health.status import StoreStatus
from signoff.core.inbox.decide import Decided, RequestReview, Requests
from signoff.core.inbox.items import InboxItem
from signoff.core.maintenance.backups.results import (
    Backup,
    Collected,
    Collection,
    Outcome as CollectionOutcome,
    Receipt,
    Restored,
    Tombstone,
)
from signoff.core.maintenance.chain import ExportedRecord
from signoff.core.maintenance.last_checks import LastCheck, LastChecks
from signoff.core.maintenance.prune import Pruned
from signoff.core.maintenance.recover import Recovered
from signoff.core.maintenance.redact import Redacted
from signoff.core.maintenance.redaction_holders import Holders
from signoff.core.maintenance.verify import Verified
from signoff.core.notes.entry import Edges, NoteEntry
from signoff.core.notes.folder import Skipped
from signoff.core.notes.snapshot import Snapshot
from signoff.core.recall.expired_notes import ExpiredNote
from signoff.core.recall.lint.problem import Problem, ProblemKind
from signoff.core.recall.search.ranked_search import Hit
from signoff.core.recall.suggestions.suggestion import Arm, Suggestion
from signoff.core.recall.suggestions.vectors import SemanticSettings
from signoff.core.recall.superseded_notes import SupersededNote
from signoff.core.recall.supersession import Supersession
from signoff.core.recall.write_gate.remember import Remembered
from signoff.core.recall.write_gate.rules import Verdict as GateVerdict
from signoff.core.system.mounts import Mount
from signoff.core.system.sandbox.isolation import Isolation
from signoff.core.text.diff import DiffLine, FileDiff, Hunk, LineKind
from signoff.core.trust.actors import Actor, Actors, Role
from signoff.core.trust.agent_stats import Counts, Stats
from signoff.core.trust.plans import Plan
from signoff.core.trust.policy import Tightening
from signoff.core.trust.readiness import Readiness, Reading
from signoff.core.trust.requests import Answer, Choice, Detail, Request, RequestKind, RequestState
from signoff.core.trust.risk import ChangeClass, Flag, Risk
from signoff.core.trust.tiers import Cell, Tier
from signoff.core.trust.tokens import Tokens
