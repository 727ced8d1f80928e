Twelve lynx were set free in the Carrow Fells in 2031 and 2032 under a government license, at a cost of 4.2 million crowns.
One was shot, one was run over and one was sent to a wildlife park for killing sheep.
Two females produced litters, but at least 40 animals are needed to prevent inbreeding.
Ecological effects appeared quickly.
Roe deer form 72 percent of the cats' prey.
Although the herd of 24,000 is scarcely smaller, it feeds less in places suited to ambush, and browsing of oak and rowan seedlings there fell from 64 to 41 percent.
Fox sightings are down a quarter, apparently helping mountain hares and black grouse.
Ravens, martens and golden eagles eat the leftovers.
Researchers caution that these findings are preliminary.
Displaced deer are damaging lowland crops, and hunting permit revenue has slipped.
The chance of glimpsing a lynx has brought an estimated 5.5 million crowns a year in visitor spending, supporting guided tours, winter hotel trade and farm lodging.
Good weather explains part of the increase.
Drawbacks include blocked lanes, dearer housing, disturbance near a den and hikers bitten by guard dogs.
Farmers protested against the releases and complained that few of their missing lambs were paid for.
Mediation produced better compensation, yearly payments and flock protection, after which verified kills declined from 52 to 21.
Local approval has climbed from 38 to 54 percent, and the experiment runs until 2036.
