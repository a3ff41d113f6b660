"""The Messages API for other programs: the same producer with another policy, and a follower that adds nothing."""
