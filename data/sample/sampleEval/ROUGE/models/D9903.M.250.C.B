Merrow Vale, which grew 60 percent of its country's apples, was economically devastated by ashbark in 2031 and 2032.
The fungus came in with nursery stock and moved quickly between orchards in wet weather and on workers' saws.
Nearly a quarter of the orchard acreage was cleared to stop it.
Growers initially received about a third of what replacing a tree costs, had no insurance against disease, and faced banks calling in loans.
Small farms fared worst, and many sold out to big companies as land values dropped by a third.
Import bans by Norvane and the Tessel Islands shut markets worth 90 million crowns annually.
The cooperative laid off 430 packers, the oldest cider maker dismissed 140 workers, and 3,000 seasonal pickers went without jobs or aid.
Unemployment rose from 4 to 11 percent, the blossom festival was canceled, and shoppers nationwide paid a quarter more for apples.
Total regional losses were put at 410 million crowns.
A tractor blockade by farmers won a 120 million crown package of higher payments, loans and tax relief, although officials refused to stop burning healthy trees near sick ones.
That policy, combined with quarantine, tool disinfection and detection dogs, sharply reduced new infections without eliminating the disease.
Norvane has since resumed buying from certified orchards, and growers whose trees survived have benefited from high prices.
Others are replanting with partly resistant varieties or switching to cherries, hazelnuts and grapes.
