Several factors made ashbark hard to contain in Merrow Vale.
Infected rootstocks passed the border unexamined, and trees can conceal the fungus for 18 months.
Seventy percent of the vale's trees were the highly susceptible Merrow Scarlet.
Contract pruners unknowingly transferred spores, and a very wet spring and a June 2031 hailstorm multiplied infections.
Affected farms increased from three in May to 274 by December and later approached 400, causing over 400 million crowns in losses through smaller crops, export bans and business closures.
Control efforts had mixed success.
A quarantine on plants, wood and bins was breached once, by smuggled firewood, but that outbreak was halted and checkpoints now operate all night.
Compulsory burning was at first undermined by poor compensation, which led some growers to hide symptoms.
Voluntary reports tripled when payments rose.
No fungicide cures the disease, the best only halves new infections, and copper runoff has raised environmental concerns.
Trained dogs proved more useful, finding 90 percent of infections early and allowing the destruction radius to be cut from 50 yards to 20.
Pruners must now sterilize their tools, and imported trees are isolated for two years.
Replanting grants require three varieties and wider spacing, while a marketable apple bred from the resistant Gray Friar is at least a decade away.
Officials reported far fewer cases in 2032, but scientists warn that dry weather helped and that wild trees remain a permanent source of infection.
