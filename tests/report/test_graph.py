from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from lemmaprobe.report.graph import NODE_HEIGHT, lay_out

names = st.sampled_from([f"lemma-{k}" * (1 + k % 3) for k in range(14)])
edge_lists = st.lists(st.tuples(names, names).filter(lambda edge: edge[0] != edge[1]), max_size=30)


def reachable(edges):
    pairs = set(edges)
    while longer := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
        pairs |= longer
    return pairs


@settings(derandomize=True, deadline=None, database=None)
@given(edge_lists)
def test_every_dependency_can_be_followed_and_no_nodes_overlap(edges):
    graphs = lay_out(edges)
    assert reachable(edge for graph in graphs for edge in graph.arrows) == reachable(edges)
    assert sorted(node.id for graph in graphs for node in graph.nodes) == sorted(
        {n for e in edges for n in e}
    )
    for graph in graphs:
        assert all(node.x + node.width <= graph.width and 0 < node.y < graph.height for node in graph.nodes)
        assert all(a.x != b.x or abs(a.y - b.y) > NODE_HEIGHT for a, b in combinations(graph.nodes, 2))


@settings(derandomize=True, deadline=None, database=None)
@given(edge_lists)
def test_a_step_stands_left_of_its_user(edges):
    edges = [tuple(sorted(edge)) for edge in edges]
    x = {node.id: node.x for graph in lay_out(edges) for node in graph.nodes}
    assert all(x[step] < x[user] for step, user in edges)


def test_an_implied_arrow_is_left_out():
    (graph,) = lay_out([("a", "b"), ("b", "c"), ("a", "c")])
    assert set(graph.arrows) == {("a", "b"), ("b", "c")}
