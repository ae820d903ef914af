"""The one table of the budget's shares. Most claims spend less, since a stage ends when it has decided."""

from lemmaprobe.engine.growth.funds import Funds
from lemmaprobe.settings import Preset


class Shares:
    def __init__(self, preset: Preset) -> None:
        work, reserve, instances = preset.work, preset.reserve, preset.sampled_instances

        # Work for one instance. Hundreds get the first few, and a handful the last.
        self.first_look = work / 2000
        self.hopeless = work / 500  # one that its allowance cannot decide
        self.screening = work / 30
        self.ratio_screening = work / 300  # under a hidden constant a rough value serves
        self.race = work / 100  # to tell it from the top of a climb
        self.near_miss, self.near_hit = work / 60, work / 12  # just inside its bound, and just past it
        self.refinement = work / 4
        self.corner_audit, self.audit, self.tail_audit = work / 1000, work / 120, work / 2
        self.power_law = work / 10
        self.rounding = work / 10_000  # for each run of the test
        self.slips, self.suspect_slips = 1e5, 1e6  # at the first instances, and before a verdict
        self.jump_look, self.jump_walk = work / 1000, work / 500
        self.replayable_draw = work / 1000  # a baseline replays no instance whose one draw costs more
        self.report_looks = work / 400, work / 100  # the first look at the worst instance: least and most
        self.report, self.hopeless_report = work / 8, work / 25
        self.deep_look, self.costly_deep_look, self.deep_resolve = work / 30, work / 2, work / 6
        self.widened = work / 400

        # Work for a stage, and its instances as a share of those surveyed.
        self.survey, self.longest_survey = 0.3 * work, 2 * work
        self.sweep, self.sweep_instances = 0.15 * work, 0.5
        self.climbs, self.climb_instances = 0.15 * work, 0.5  # in each of two rounds
        # A scout's calls for each free number and surveyed instance. Four times the lines halve them.
        self.calls_a_number, self.lines_a_number, self.fewest_numbers, self.most_numbers = 2, 25, 4, 40
        self.dense_calls, self.short_body = 16, 75  # for many short climbs; a longer body shares them
        self.polish = 0.2  # of the calls for the free numbers, at most
        self.full_survey = 0.4  # of a computed claim's survey and sweep; the scout does the rest
        self.evolution, self.evolution_instances = (
            0.5 * work,
            0.4,
        )  # for each float of a sampled claim with many
        self.most_climbs = 8  # comparisons of a list that each get these shares in full, if its body is quick
        self.rounding_instances = 0.01
        self.refinements = 0.45 * work
        self.curves = work / 5
        self.deep_survey, self.deep_climb, self.deep_refinements = 0.75 * work, 0.5 * work, 0.5 * work
        self.deep_options = 0.25 * work
        self.deep_instances = instances // 15
        self.slack = 0.4  # of those, if the bound holds and only its ratio is wanted
        self.audits = 0.04  # of the work so far, for splitting where a mean looks settled
        # Under a hidden constant most of the work is left to the limits.
        self.ratio_survey, self.ratio_sweep = 0.3, 0.15  # of the usual shares
        self.ratio_climb, self.ratio_climb_instances = work / 20, 0.1
        self.limits = Funds(
            work,
            reserve=2 * reserve,
            last_call=6 * reserve,
            joint_reserve=reserve / 2,
            extension=work,
            rung_reserve=reserve,
            glances=4 * reserve,
            joint_glance=work / 8,
            joint_look=work / 2,
            deep_look=self.deep_look,
            audit=self.widened,
            race=self.race,
            instances=instances,
        )

        # A confirmation decides the verdict, so it may cost more than the whole search.
        self.confirmations, self.ample_test, self.withheld_test = 2 * work, work / 10, work / 20
        self.later_test = work / 40  # in place of an ample one, for a witness that no verdict rests on
        self.sharpening, self.sharpened_look, self.sharpened_tests = work / 12, work / 192, work / 4
        self.worst_instances, self.smallest_instances = instances / 3, 2 * instances / 3

        # The reserve is for a claim that would stay inconclusive without it.
        self.reserve = reserve
        self.open_instance, self.costly_instance, self.hopeless_instance = (
            reserve / 8,
            2 * reserve,
            reserve / 50,
        )
        self.deep_reserve = 2 * reserve
        self.doubt = reserve / 10
        self.open_end = reserve / 5  # of a side of the worst instance
