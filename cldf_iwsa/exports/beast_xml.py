"""A whole analysis for BEAST 2.7, from the classes of its core alone.

Taxa hold no full stop, and every other ID does, but the three that BEAST's tools look for.
"""

from collections.abc import Mapping, Sequence
from math import log
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .._compute.arrays import Array
from ..options import Coding
from ..phylogeny.calibrations import Calibration
from ..phylogeny.names import charset_names

_PACKAGES = (
    "core", "inference", "inference.parameter", "inference.distribution", "inference.operator",
    "inference.operator.kernel", "evolution", "evolution.alignment", "evolution.datatype",
    "evolution.tree", "evolution.tree.coalescent", "evolution.speciation", "evolution.sitemodel",
    "evolution.substitutionmodel", "evolution.branchratemodel", "evolution.likelihood",
    "evolution.operator", "evolution.operator.kernel",
)  # fmt: skip
_TREE, _DATA, _TAXA, _RATE = "@tree.t", "@data.all", "@taxa.all", "clock.rate"
_UNIFORM = "beast.base.inference.distribution.Uniform"  # An operator has this name too.
_SAMPLES = 10_000
_SIGMAS = 1.96  # on either side hold 95 % of a normal distribution
_USUAL_HEIGHT = 0.1  # of a tree, in changes for each character


def _add(parent: Element, tag: str, spec: str = "", /, **values: object) -> Element:
    """BEAST's names with a full stop are written with two underscores."""
    attributes = {name.replace("__", "."): str(value) for name, value in values.items()}
    return SubElement(parent, tag, ({"spec": spec} if spec else {}) | attributes)


class Analysis:
    """The ascertainment column of each of the `partitions` is its first."""

    def __init__(
        self, taxa: Sequence[str], cells: Array, partitions: Mapping[str, range], coding: Coding,
        tree_prior: str, ages: Sequence[Calibration],
    ) -> None:  # fmt: skip
        self._taxa, self._coding = taxa, coding
        # Priors and steps are wide, and centred on this, so that any unit of time will do.
        self._height = max((each.oldest for each in ages), default=0) or _USUAL_HEIGHT
        namespace = ":".join(f"beast.base.{name}" for name in _PACKAGES)
        self.root = Element("beast", version="2.7", namespace=namespace)
        self._add_data(cells)
        self._run = _add(self.root, "run", "MCMC", id="mcmc.run", chainLength=coding.chain_length)
        self._every = max(coding.chain_length // _SAMPLES, 1)
        self._state = _add(self._run, "state", storeEvery=max(self._every, 5_000))
        posterior = _add(self._run, "distribution", "CompoundDistribution", id="posterior")
        self._prior = _add(posterior, "distribution", "CompoundDistribution", id="prior")
        self._log = _add(self._run, "logger", fileName="$(filebase).log", logEvery=self._every)
        screen = _add(self._run, "logger", logEvery=self._every * 10)
        for name in ("posterior", "likelihood", "prior"):
            for logger in (self._log, screen):
                _add(logger, "log", idref=name)
        self._add_tree(ages)
        self._add_tree_prior(tree_prior)
        self._add_clock(is_dated=any(each.oldest for each in ages))
        self._add_site_model()
        self._add_likelihood(posterior, partitions)

    def text(self) -> str:
        indent(self.root)
        return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(self.root, "unicode")

    def _add_data(self, cells: Array) -> None:
        data = _add(self.root, "data", "Alignment", id=_DATA[1:])
        kind = "TwoStateCovarion" if self._coding.substitution == "covarion" else "Binary"
        _add(data, "userDataType", kind)
        taxa = _add(self.root, "taxonset", "TaxonSet", id=_TAXA[1:])
        for taxon, row in zip(self._taxa, cells, strict=True):
            _add(data, "sequence", taxon=taxon, value=row.tobytes().decode())
            _add(taxa, "taxon", "Taxon", id=taxon)

    def _parameter(self, id_: str, value: object, **bounds: object) -> Element:
        """One that is sampled and logged. Its prior is returned, for a distribution to be added."""
        _add(self._state, "stateNode", "RealParameter", id=id_, value=value, **bounds)
        _add(self._log, "log", idref=id_)
        return _add(self._prior, "distribution", "Prior", id=f"{id_}.prior", x=f"@{id_}")

    def _operator(self, spec: str, weight: float, **inputs: object) -> Element:
        id_ = f"{spec.rpartition('.')[2]}.{len(self._run)}"
        return _add(self._run, "operator", spec, id=id_, weight=weight, **inputs)

    def _positive(self, id_: str, median: float, spread: float = 2) -> str:
        prior = self._parameter(id_, f"{median:.6g}", lower=0)
        _add(prior, "distr", "LogNormalDistributionModel", M=f"{log(median):.6g}", S=spread)
        self._operator("BactrianScaleOperator", 1.5, parameter=f"@{id_}", scaleFactor=0.3)
        return f"@{id_}"

    def _share(self, id_: str, start: float, least: float = 0) -> str:
        _add(self._parameter(id_, start, lower=least, upper=1), "distr", _UNIFORM, lower=0, upper=1)
        self._operator("BactrianScaleOperator", 1.5, parameter=f"@{id_}", scaleFactor=0.3)
        return f"@{id_}"

    def _add_tree(self, ages: Sequence[Calibration]) -> None:
        taxa, everything = self._taxa, frozenset(range(len(self._taxa)))
        tree = _add(self._state, "stateNode", "Tree", id=_TREE[1:], taxonset=_TAXA)
        dates = dict.fromkeys(everything, 0.0)
        dates |= {min(each.tips): each.middle for each in ages if len(each.tips) == 1}
        if any(dates.values()):
            listed = ",".join(f"{taxa[tip]}={dates[tip]:.12g}" for tip in sorted(dates))
            _add(tree, "trait", "TraitSet", traitname="date-backward", taxa=_TAXA, value=listed)
        start = _add(self._run, "init", "RandomTree", initial=_TREE, taxa=_DATA, estimate="false")
        _add(start, "populationModel", "ConstantPopulation", popSize=self._height / 2)

        root = next((each for each in ages if each.tips == everything), None)
        self._add_age("age.root", root or Calibration("", everything, 0, 0))
        others = [each for each in ages if each is not root and each.youngest < each.oldest]
        names = ((each.name, "_".join(sorted(taxa[n] for n in each.tips)[:2])) for each in others)
        for name, each in zip(charset_names(names), others, strict=True):
            self._add_age(f"age.of.{name[2:]}", each)

        for spec, weight, inputs in (
            ("BactrianScaleOperator", 3, {"scaleFactor": 0.1}),
            ("BactrianScaleOperator", 3, {"scaleFactor": 0.1, "rootOnly": "true"}),
            ("BactrianNodeOperator", 30, {}),
            ("BactrianSubtreeSlide", 15, {"size": self._height / 10}),
            ("Exchange", 15, {}),
            ("Exchange", 3, {"isNarrow": "false"}),
            ("WilsonBalding", 3, {}),
        ):
            self._operator(spec, weight, tree=_TREE, **inputs)

    def _add_age(self, id_: str, age: Calibration) -> None:
        """A prior on it if it has a range, and else only its column in the log."""
        is_tip, spread = len(age.tips) == 1, age.oldest - age.youngest
        kind = {"tipsonly" if is_tip else "monophyletic": "true"}
        prior = _add(self._prior, "distribution", "MRCAPrior", id=id_, tree=_TREE, **kind)
        members = _add(prior, "taxonset", "TaxonSet", id=id_.replace("age", "taxa", 1))
        for tip in sorted(age.tips):
            _add(members, "taxon", idref=self._taxa[tip])
        if is_tip:
            _add(prior, "distr", _UNIFORM, lower=age.youngest, upper=age.oldest)
            moved = {"taxonset": f"@{members.get('id')}", "windowSize": spread / 2}
            self._operator("TipDatesRandomWalker", 1, tree=_TREE, **moved)
        elif spread:
            _add(prior, "distr", "Normal", mean=age.middle, sigma=f"{spread / 2 / _SIGMAS:.6g}")
        _add(self._log, "log", idref=id_)

    def _add_tree_prior(self, kind: str) -> None:
        growth = log(len(self._taxa)) / self._height
        if kind == "coalescent":
            size = self._positive("population.size", self._height * len(self._taxa) / 4)
            prior = _add(self._prior, "distribution", "Coalescent", id="tree.prior")
            _add(prior, "treeIntervals", "TreeIntervals", tree=_TREE)
            rate = self._positive("growth.rate", growth, 1)
            _add(prior, "populationModel", "ExponentialGrowth", popSize=size, growthRate=rate)
            return
        rates = {"birthDiffRate": self._positive("diversification.rate", growth)}
        if kind == "birth-death":
            rates["relativeDeathRate"] = self._share("turnover.share", 0.3)
        spec = "YuleModel" if kind == "yule" else "BirthDeathGernhard08Model"
        _add(self._prior, "distribution", spec, id="tree.prior", tree=_TREE, **rates)

    def _add_clock(self, is_dated: bool) -> None:
        rate = self._positive(_RATE, _USUAL_HEIGHT / self._height) if is_dated else 1
        if is_dated:
            self._operator("UpDownOperator", 5, up=rate, down=_TREE, scaleFactor=0.9)
        is_relaxed = self._coding.clock == "relaxed"
        spec = "UCRelaxedClockModel" if is_relaxed else "StrictClockModel"
        clock = _add(self.root, "branchRateModel", spec, id="clock.model", clock__rate=rate)
        if is_relaxed:
            spread, kinds = self._positive("clock.spread", 0.3, 0.8), "@clock.categories"
            branches = 2 * len(self._taxa) - 2
            _add(
                self._state,
                "stateNode",
                "IntegerParameter",
                id=kinds[1:],
                value=1,
                dimension=branches,
            )
            clock.attrib |= {"tree": _TREE, "rateCategories": kinds}
            _add(
                clock, "distr", "LogNormalDistributionModel", M=1, S=spread, meanInRealSpace="true"
            )
            self._operator("IntRandomWalkOperator", 10, parameter=kinds, windowSize=1)
            self._operator("SwapOperator", 10, intparameter=kinds)
            self._operator("UniformOperator", 10, parameter=kinds)
        files = {"fileName": "$(filebase).trees", "logEvery": self._every, "mode": "tree"}
        trees = _add(
            _add(self._run, "logger", **files), "log", "TreeWithMetaDataLogger", tree=_TREE
        )
        trees.attrib |= {"branchratemodel": "@clock.model"} if is_relaxed else {}

    def _add_site_model(self) -> None:
        shares = "@state.frequency"
        prior = self._parameter(shares[1:], "0.9 0.1", lower=0, upper=1)
        _add(prior, "distr", _UNIFORM, lower=0, upper=1)
        self._operator("BactrianDeltaExchangeOperator", 1.5, parameter=shares, delta=0.01)
        sites = _add(self.root, "siteModel", "SiteModel", id="site.model")
        if self._coding.substitution == "covarion":
            rates = {
                "alpha": self._share("covarion.alpha", 0.3, 1e-4),
                "switchRate": self._positive("covarion.switch", 0.3, 1),
            }
            # With other hidden frequencies, BEAST's usual form of the model is not reversible.
            model = _add(sites, "substModel", "BinaryCovarion", vfrequencies=shares, **rates)
            _add(model, "hfrequencies", "RealParameter", value="0.5 0.5", estimate="false")
        else:
            sites.attrib |= {
                "gammaCategoryCount": "4",
                "shape": self._positive("gamma.shape", 1, 1),
            }
            model = _add(sites, "substModel", "GeneralSubstitutionModel")
            _add(model, "rates", "RealParameter", value="1 1", estimate="false")
            _add(model, "frequencies", "Frequencies", frequencies=shares)

    def _add_likelihood(self, posterior: Element, partitions: Mapping[str, range]) -> None:
        every = _add(
            posterior, "distribution", "CompoundDistribution", id="likelihood", useThreads="true"
        )
        for name, span in partitions.items():
            own = _add(
                every, "distribution", "TreeLikelihood", id=f"likelihood.{name}", tree=_TREE,
                siteModel="@site.model", branchRateModel="@clock.model", useAmbiguities="true",
            )  # fmt: skip
            _add(
                own, "data", "FilteredAlignment", id=f"data.{name}", data=_DATA,
                filter=f"{span.start + 1}-{span.stop}",
                ascertained="true", excludefrom=0, excludeto=1,
            )  # fmt: skip
