import pulumi

from team import Team

ovens = Team("ovens")
paint = Team("paint", raw_retention="30d", history_retention="730d")

pulumi.export("ovens", ovens.tokens)
pulumi.export("paint", paint.tokens)
