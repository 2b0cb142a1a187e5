from distributed.ranks import runner_of


def test_two_gloo_ranks_with_half_of_the_experts_each():
    with runner_of("moe_checks") as run:
        run("check_the_ranks_experts_add_up_to_the_whole_layer", 2)
