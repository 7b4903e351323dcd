//! The strongly connected components of a directed graph.

pub struct Component {
    pub members: Vec<usize>,
    /// Whether its members can reach themselves.
    pub is_cycle: bool,
}

/// The components that the roots reach, each after those that it leads to. This is Tarjan's
/// algorithm, with its own stack since paths have no bound.
pub fn components(
    successors: &[Vec<usize>],
    roots: impl IntoIterator<Item = usize>,
) -> Vec<Component> {
    const UNSEEN: usize = 0;
    const FINISHED: usize = usize::MAX;
    // For each node, the lowest position in `open`, counted from one, that it is known to reach.
    let mut lowest = vec![UNSEEN; successors.len()];
    let mut open = Vec::new();
    let mut found = Vec::new();
    for root in roots {
        let mut path = vec![(root, 0, 0)];
        while let Some((node, next, mut position)) = path.pop() {
            if next > 0 {
                lowest[node] = lowest[node].min(lowest[successors[node][next - 1]]);
            } else if lowest[node] == UNSEEN {
                open.push(node);
                position = open.len();
                lowest[node] = position;
            } else {
                continue;
            }
            if let Some(&successor) = successors[node].get(next) {
                path.extend([(node, next + 1, position), (successor, 0, 0)]);
            } else if lowest[node] == position {
                let members = open.split_off(position - 1);
                members.iter().for_each(|&member| lowest[member] = FINISHED);
                found.push(Component {
                    is_cycle: members.len() > 1 || successors[node].contains(&node),
                    members,
                });
            }
        }
    }
    found
}
